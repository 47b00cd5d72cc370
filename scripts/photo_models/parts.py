"""Fits the parser that names each patch."""

import csv
import random
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from examples import (
    DRESS,
    LABELS,
    OUTERWEAR,
    PHOTOS,
    SKIRT,
    TOP,
    TROUSERS,
    Examples,
    Pixels,
    on_backdrop,
)
from network import WIDTH, Parser, grid_of, quarters_of
from PIL import Image, ImageOps
from scipy import ndimage

Example = tuple[torch.Tensor, torch.Tensor]
HELD_OUT, VARIATIONS, STEPS, BATCH = 80, 4, 3600, 4
# The clothing data set's classes, each with its label and how many pictures are taken.
PRODUCTS = {
    "T-Shirt": (TOP, 110),
    "Longsleeve": (TOP, 60),
    "Shirt": (TOP, 40),
    "Undershirt": (TOP, 40),
    "Outwear": (OUTERWEAR, 40),
    "Dress": (DRESS, 70),
    "Pants": (TROUSERS, 50),
    "Shorts": (TROUSERS, 50),
    "Skirt": (SKIRT, 70),
}
# The verifier treats the labels of a family alike, so a confusion across families costs more than one within.
FAMILY_OF = torch.tensor(
    [TOP if at in (OUTERWEAR, DRESS) else TROUSERS if at == SKIRT else at for at in range(len(LABELS))]
)
FAMILIES = F.one_hot(FAMILY_OF).float()


def adult_pictures(folder: Path, label: str) -> list[Path]:
    rows = csv.DictReader((folder / "images.csv").read_text().splitlines())
    names = sorted(row["image"] for row in rows if row["label"] == label and row["kids"] == "False")
    return [folder / "images" / f"{name}.jpg" for name in names]


def read_product(path: Path) -> Pixels:
    return np.array(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))


def product_example(parser: Parser, path: Path, label: int) -> Example | None:
    """The set has no outlines, so the garment is taken to be what looks more like the middle than like the rim."""
    photo = read_product(path)
    tokens = parser.tokens(photo)
    rows, columns = grid_of(photo)
    x = F.normalize(parser.features(tokens)).reshape(rows, columns, WIDTH)
    is_garment = torch.zeros(rows, columns, dtype=torch.bool)
    is_garment[rows // 4 : rows // 2, columns * 2 // 5 : columns * 3 // 5] = True
    is_ground = torch.ones_like(is_garment)
    is_ground[1:-1, 1:-1] = False
    for _ in range(3):
        lead = x @ (F.normalize(x[is_garment].mean(0), dim=0) - F.normalize(x[is_ground].mean(0), dim=0))
        is_garment, is_ground = lead > 0, lead < 0
    smooth = np.array(Image.fromarray(lead.numpy()).resize(photo.shape[1::-1], Image.Resampling.BICUBIC))
    # The patches along a garment's edge look like it though they are mostly floor.
    outline = ndimage.distance_transform_edt(ndimage.binary_fill_holes(smooth > 0)) > len(photo) / rows * 0.65
    if not 0.15 < outline.mean() < 0.7 or outline[[0, -1]].mean() + outline[:, [0, -1]].mean() > 0.1:
        return None
    if random.random() < 0.7:
        tokens = parser.tokens(np.clip(on_backdrop(np.float32(photo), outline), 0, 255).astype(np.uint8))
    return tokens, quarters_of((outline * label).astype(np.uint8))


def gather(parser: Parser, examples: Examples, products: Path, pool: Executor) -> list[Example]:
    def worn_example(number: int) -> Example:
        photo, labels = examples.varied(number)
        return parser.tokens(photo), quarters_of(labels)

    numbers = [number for number in range(HELD_OUT + 1, PHOTOS + 1) if examples.labels(number).any()]
    worn = list(pool.map(worn_example, numbers * VARIATIONS))
    sample = torch.cat([parser.features(tokens) for tokens, _ in worn[::20]])
    parser.mean, parser.gain = sample.mean(0), 1 / sample.std(0)
    flat = [
        (path, label) for name, (label, count) in PRODUCTS.items() for path in adult_pictures(products, name)[:count]
    ]
    return worn + [example for example in pool.map(lambda one: product_example(parser, *one), flat) if example]


def train(parser: Parser, gathered: list[Example], pool: Executor) -> None:
    rarity = (torch.cat([shares for _, shares in gathered[::10]]).float().mean((0, 1)) + 1e-3) ** -0.25
    weights = [values for values in parser.parameters() if values.requires_grad]
    optimiser = torch.optim.AdamW(weights, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-3, total_steps=STEPS, pct_start=0.05)

    def gradients(index: int) -> tuple[torch.Tensor, ...]:
        tokens, shares = gathered[index]
        chances, truth = parser(tokens).softmax(2), shares.float() * rarity
        by_label = truth * (chances + 1e-7).log()
        by_family = (truth @ FAMILIES) * (chances @ FAMILIES + 1e-7).log()
        return torch.autograd.grad(-(by_label + by_family).mean(), weights)

    parser.train()
    for batch in (torch.randperm(STEPS * BATCH) % len(gathered)).split(BATCH):
        for values, *each in zip(weights, *pool.map(gradients, batch.tolist())):
            values.grad = sum(each)
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        schedule.step()
    parser.eval()


@torch.no_grad()
def print_overlaps(parser: Parser, examples: Examples) -> None:
    """Each label's and each family's overlap with the truth, on photos that were not fitted to."""
    varied = [examples.varied(number) for number in range(1, HELD_OUT + 1) for _ in range(2)]
    guess = torch.cat([parser(parser.tokens(photo)) for photo, _ in varied]).argmax(2)
    truth = torch.cat([quarters_of(labels) for _, labels in varied]).argmax(2)
    for index, name in enumerate(LABELS):
        pairs = [(guess == index, truth == index), (FAMILY_OF[guess] == index, FAMILY_OF[truth] == index)]
        print(name, *(f"{(a & b).sum() / (a | b).sum():.2f}" for a, b in pairs))
