"""Finds the edges in a picture and saves them: edges.py [OUTPUT.png [INPUT]]. Needs Pillow."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import irpasses

TILE = 16

output = sys.argv[1] if len(sys.argv) > 1 else "edges.png"
picture = (
    Image.open(sys.argv[2]) if len(sys.argv) > 2 else Image.effect_mandelbrot((600, 450), (-2.2, -1.2, 1, 1.2), 60)
)
pixels = np.asarray(picture.convert("RGBA"))
result = np.empty(pixels.shape[:2], np.uint8)

program = irpasses.build(Path(__file__).with_name("edges.cpp"), defines={"TILE": TILE})
groups = [-(-extent // TILE) for extent in result.shape]
program.edges(pixels, irpasses.Sampler("clamp_to_edge"), result, groups=groups, group_size=(TILE, TILE))

Image.fromarray(result).save(output)
print(f"Saved {output}.")
