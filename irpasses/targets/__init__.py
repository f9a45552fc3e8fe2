"""The back ends, which write a lowered module in the form that a consumer takes. `pipeline.emit` runs them."""
