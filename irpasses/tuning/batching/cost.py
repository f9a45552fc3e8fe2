def choose_batch(module, variant):
    return variant.plan.schedule.batch or 1
