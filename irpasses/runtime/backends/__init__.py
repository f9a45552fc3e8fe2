"""One package for each kind of device, behind `runtime.backend.Backend`."""
