"""Fits resources/models/clothes-parser.safetensors, which names DINOv2's patches and finds lettering.

Usage: python fit_parser.py REPOSITORIES OUT_FILE
It needs torch, transformers, scipy and pillow, and about half an hour on two cores. REPOSITORIES holds two GitHub
repositories as <owner>/<name>: bearpaw/clothing-co-parsing (Yang, Luo and Lin, 2014; Apache-2.0) and
alexeygrigorev/clothing-dataset (CC0).
The examples are varied at random, so no two runs give the same weights.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from examples import Examples
from lettering import fit_lettering
from network import Parser
from parts import BATCH, gather, print_overlaps, train
from safetensors.torch import save_file


def main(repositories: Path, out: Path) -> None:
    # A picture for each thread is faster than the threads sharing one.
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(BATCH)
    examples = Examples(repositories / "bearpaw" / "clothing-co-parsing")
    products = repositories / "alexeygrigorev" / "clothing-dataset"
    parser = Parser().eval()
    gathered = gather(parser, examples, products, pool)
    train(parser, gathered, pool)
    print_overlaps(parser, examples)
    weights = {**parser.fitted(), "lettering": fit_lettering(parser, examples, gathered)}
    save_file({f"parser.{name}": values for name, values in weights.items()}, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
