"""Registers a fused kernel as a PyTorch operator, and checks it against eager mode on the CPU and on a CUDA GPU."""

from pathlib import Path

import torch

import irpasses

SIZE, EPSILON = 128, 1e-6
kernel = irpasses.build(Path(__file__).with_name("add_norm.cpp"), defines={"SIZE": SIZE}).add_norm


def eager(x, residual, weight):
    return torch.nn.functional.rms_norm(x + residual, weight.shape, weight, EPSILON)


@torch.library.custom_op("examples::add_norm", mutates_args=())
def add_norm(x: torch.Tensor, residual: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """One definition serves every device: a call runs where its tensors are."""
    out, width = empty_result(x, residual, weight), len(weight)
    inputs = (tensor.contiguous() for tensor in (x, residual, weight))
    kernel(*inputs, out, width, EPSILON, groups=x.numel() // width, group_size=SIZE)
    return out


@add_norm.register_fake
def empty_result(x, residual, weight):
    torch._check(x.shape == residual.shape and x.shape[-1:] == weight.shape, lambda: "the shapes do not agree")
    return x.new_empty(x.shape)


def save_inputs(ctx, inputs, output):
    ctx.save_for_backward(*inputs)


def backward(ctx, gradient):
    x, residual, weight = ctx.saved_tensors
    total = x + residual
    scale = torch.rsqrt(total.square().mean(-1, keepdim=True) + EPSILON)
    normal, weighted = total * scale, gradient * weight
    of_total = scale * (weighted - normal * (weighted * normal).mean(-1, keepdim=True))
    return of_total, of_total, (gradient * normal).reshape(-1, len(weight)).sum(0)


add_norm.register_autograd(backward, setup_context=save_inputs)

if __name__ == "__main__":
    torch.manual_seed(0)
    for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
        inputs = [torch.randn(shape, device=device, requires_grad=True) for shape in [(3, 5, 1000)] * 2 + [(1000,)]]
        ours, theirs = add_norm(*inputs), eager(*inputs)
        torch.testing.assert_close(ours, theirs)
        torch.testing.assert_close(*(torch.autograd.grad(result.sum(), inputs) for result in (ours, theirs)))
        torch.testing.assert_close(torch.compile(add_norm, backend="eager", fullgraph=True)(*inputs), theirs)
        print(f"On {device}, values and gradients match eager mode.")
