"""OpenCL's objects for images and samplers."""

from typing import Any

import pyopencl as cl

from irpasses.runtime.arguments.images import Image, Sampler
from irpasses.runtime.errors import refusal


def sampler_of(context: cl.Context, sampler: Any) -> Any:
    if not isinstance(sampler, Sampler):
        return sampler
    addressing = getattr(cl.addressing_mode, sampler.addressing.upper())
    return cl.Sampler(context, sampler.normalized, addressing, getattr(cl.filter_mode, sampler.filtering.upper()))


def image_of(context: cl.Context, path: str, image: Any) -> Any:
    if not isinstance(image, Image):
        return image
    order, channel = getattr(cl.channel_order, image.channel_order), getattr(cl.channel_type, image.channel_type)
    access = cl.mem_flags.READ_WRITE if image.is_written else cl.mem_flags.READ_ONLY
    flags, pixels = access | cl.mem_flags.COPY_HOST_PTR, image.pixels
    try:
        return cl.create_image(
            context, flags, cl.ImageFormat(order, channel), shape=pixels.shape[1::-1], hostbuf=pixels
        )
    except cl.Error as error:
        remedy = "use 4 channels, and a size that the device takes"
        raise refusal(path, f"is an image that the device cannot hold: {error}", remedy) from None


def download_image(queue: cl.CommandQueue, image: Image, written: cl.Image, event: cl.Event) -> None:
    cl.enqueue_copy(queue, image.pixels, written, origin=(0, 0), region=image.pixels.shape[1::-1], wait_for=[event])
