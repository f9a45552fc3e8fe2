"""The names under which kernels appear in what we emit."""


def kernel_symbol(name: str, form: str) -> str:
    """The name of the kernel `name` in a program of `form`."""
    return name
