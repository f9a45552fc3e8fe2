"""The back ends, which write a lowered module in the form that a consumer takes. `pipeline.emit` runs them."""

CRASH_REMEDY = "choose another form (--emit, or SYCL_LOWER_FORM), and report this with the input"
