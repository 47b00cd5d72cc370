"""Fits resources/models/clothes-parser.safetensors, which names DINOv2's patches, and finds sleeves and lettering.

Usage: python fit_clothes_parser.py REPOSITORIES OUT_FILE
It needs torch, transformers, scipy and pillow. REPOSITORIES holds two GitHub repositories as <owner>/<name>:
bearpaw/clothing-co-parsing (Yang, Luo and Lin, 2014; Apache-2.0) and alexeygrigorev/clothing-dataset (CC0).
sleeve-labels.tsv gives model-labelled sleeve lengths for pictures of the second.
"""

import csv
import random
import string
import sys
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps
from safetensors.torch import save_file
from scipy import ndimage
from scipy.io import loadmat
from transformers import Dinov2Model

# The order is that of LABELS in src/wardrobe/perception/parse.ts.
LABELS = {
    "background": "null",
    "hair": "hair",
    "skin": "skin",
    "top": "blouse bodysuit bra hoodie intimate jumper shirt sweater sweatshirt swimwear t-shirt tie top scarf",
    "outerwear": "blazer cape cardigan coat jacket suit vest",
    "dress": "dress romper",
    "trousers": "jeans leggings pants shorts panties",
    "skirt": "skirt",
    "footwear": "boots clogs flats heels loafers pumps sandals shoes sneakers wedges",
    "socks": "socks stockings tights",
    "belt": "belt",
    "hat": "hat",
    "bag": "bag purse wallet",
    "eyewear": "glasses sunglasses",
    "accessory": "accessories bracelet earrings gloves necklace ring watch",
}
SLEEVES = ["none", "short", "long"]
# The clothing data set's own classes that imply a sleeve length, and how many pictures of each are taken.
SLEEVED_CLASSES = {
    "T-Shirt": ("short", 60),
    "Polo": ("short", 10),
    "Longsleeve": ("long", 50),
    "Outwear": ("long", 15),
    "Blazer": ("long", 10),
}
LAYERS, PATCH, TOKENS, HIDDEN = 9, 14, 600, 128
Pixels = NDArray[np.uint8]


def examples(folder: Path, number: int, table: Pixels) -> tuple[Pixels, Pixels, int]:
    """One photo as a whole figure, a half-length crop or a garment cut out, with its labels and its token count."""
    photo = np.array(Image.open(folder / "photos" / f"{number:04}.jpg").convert("RGB"))
    labels = table[loadmat(folder / "annotations" / "pixel-level" / f"{number:04}.mat")["groundtruth"]]
    kind = random.choices(["whole", "half", "product"], [5, 3, 2])[0]
    if kind == "product":
        groups = [group for group in ([3, 4], [3, 4], [5], [6], [7]) if np.isin(labels, group).mean() > 0.03]
        labels = labels * np.isin(labels, random.choice(groups)) if groups else labels
    if kind == "product" or random.random() < 0.35:
        ground = np.clip(random.choice([250, 245, 235, 200, 130]) + np.random.randint(-12, 12, 3), 0, 255)
        alpha = ndimage.gaussian_filter((labels > 0).astype(np.float32), 0.8)[..., None]
        photo = (photo * alpha + ground * (1 - alpha)).astype(np.uint8)
    rows, columns = np.nonzero(labels)
    height = rows.max() - rows.min()
    margin = int(height * random.uniform(0.04, 0.14))
    bottom = rows.min() + int(height * random.uniform(0.38, 0.68)) if kind == "half" else rows.max() + margin // 3
    box = np.s_[max(0, rows.min() - margin // 2) : bottom, max(0, columns.min() - margin) : columns.max() + margin]
    return photo[box], labels[box], TOKENS // 2 if kind == "product" else TOKENS


@torch.no_grad()
def features_of(model: Dinov2Model, photo: Pixels, labels: Pixels, tokens: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each patch's features, and each label's share of its four quarters."""
    rows = int((tokens * photo.shape[0] / photo.shape[1]) ** 0.5)
    size = (tokens // rows * PATCH, rows * PATCH)
    levels = torch.from_numpy(np.array(Image.fromarray(photo).resize(size, Image.Resampling.BILINEAR))) / 255
    levels = (levels - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    hidden = model(levels.permute(2, 0, 1)[None], output_hidden_states=True).hidden_states[LAYERS][0, 1:]
    resized = torch.from_numpy(np.array(Image.fromarray(labels).resize(size, Image.Resampling.NEAREST))).long()
    shares = F.avg_pool2d(F.one_hot(resized, len(LABELS)).permute(2, 0, 1).float(), PATCH // 2)
    quarters = shares.reshape(len(LABELS), rows, 2, -1, 2).permute(1, 3, 2, 4, 0).reshape(-1, 4, len(LABELS))
    return F.layer_norm(hidden, hidden.shape[1:], eps=1e-6).half(), quarters.half()


def fit(x: torch.Tensor, y: torch.Tensor) -> dict[str, torch.Tensor]:
    """Trains on nine tenths of the patches, and prints each label's overlap with the truth on the rest."""
    mean, gain = x[::7].float().mean(0), 1 / x[::7].float().std(0)
    hidden, out = torch.nn.Linear(x.shape[1], HIDDEN), torch.nn.Linear(HIDDEN, 4 * len(LABELS))
    head = torch.nn.Sequential(hidden, torch.nn.GELU(), out)
    split, steps = len(x) * 9 // 10, 5000
    rarity = (y[::7].float().mean((0, 1)) + 1e-3) ** -0.25
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for _ in range(steps):
        batch = torch.randint(split, (512,))
        logits = head(F.dropout((x[batch].float() - mean) * gain, 0.15)).reshape(-1, len(LABELS))
        optimiser.zero_grad()
        F.cross_entropy(logits, y[batch].float().flatten(0, 1), rarity).backward()
        optimiser.step()
        schedule.step()
    guess, truth = head((x[split:].float() - mean) * gain).reshape(-1, 4, len(LABELS)).argmax(2), y[split:].argmax(2)
    for index, name in enumerate(LABELS):
        print(name, f"{((guess == index) & (truth == index)).sum() / ((guess == index) | (truth == index)).sum():.2f}")
    layers = torch.nn.ModuleDict({"hidden": hidden, "out": out}).state_dict()
    return {f"parser.{name}": values for name, values in {"mean": mean, "gain": gain, **layers}.items()}


def garment_shares(parser: dict[str, torch.Tensor], x: torch.Tensor, rows: int) -> torch.Tensor:
    """The share of each patch that the parser takes for clothing."""
    hidden = F.gelu(F.linear(x, parser["parser.hidden.weight"], parser["parser.hidden.bias"]))
    labels = F.linear(hidden, parser["parser.out.weight"], parser["parser.out.bias"]).reshape(len(x), 4, -1).argmax(2)
    return (labels > 2).float().mean(1).reshape(rows, -1)


def describe_edges(x: torch.Tensor, garment: torch.Tensor) -> torch.Tensor:
    """The mean features along a garment's sides, in its upper and its lower half, as sleeves.ts takes them."""
    padded = F.pad(garment, (1, 1))
    edge = (garment & ~(padded[:, :-2] & padded[:, 2:])).flatten()
    row = torch.arange(len(x)) // garment.shape[1]
    is_upper = row < (row[edge].min() + row[edge].max()) / 2
    halves = [F.normalize(F.normalize(x)[edge & half].sum(0), dim=0) for half in (is_upper, ~is_upper)]
    return torch.cat([*halves, torch.ones(1)])


def product_edges(model: Dinov2Model, parser: dict[str, torch.Tensor], path: Path) -> torch.Tensor:
    photo = np.array(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))
    features, _ = features_of(model, photo, np.zeros(photo.shape[:2], np.uint8), TOKENS)
    x = (features.float() - parser["parser.mean"]) * parser["parser.gain"]
    return describe_edges(x, garment_shares(parser, x, int((TOKENS * photo.shape[0] / photo.shape[1]) ** 0.5)) > 0.4)


def sleeve_examples(folder: Path) -> list[tuple[int, Path]]:
    """Pictures of adults' garments, each with an index into SLEEVES."""
    named = [line.split("\t") for line in Path(__file__).with_name("sleeve-labels.tsv").read_text().splitlines()]
    rows = list(csv.DictReader((folder / "images.csv").read_text().splitlines()))
    for label, (length, count) in SLEEVED_CLASSES.items():
        names = sorted(row["image"] for row in rows if row["label"] == label and row["kids"] == "False")
        named += [[length, name] for name in names[:count]]
    return [(SLEEVES.index(length), folder / "images" / f"{name}.jpg") for length, name in named]


def fit_sleeves(edges: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
    """A ridge regression with a row for no sleeves, short ones and long ones."""
    kernel = edges @ edges.T + 0.1 * torch.eye(len(edges))
    return (torch.linalg.solve(kernel, F.one_hot(lengths).float()).T @ edges).contiguous()


def lettered_patches(model: Dinov2Model, photo: Pixels, labels: Pixels) -> torch.Tensor:
    """Writes three random words on the clothes, and gives the features of the patches that they cross."""
    picture, boxes = Image.fromarray(photo), Image.new("L", photo.shape[1::-1])
    patch = (photo.shape[0] * photo.shape[1] / (TOKENS // 2)) ** 0.5
    for y, x in random.choices(np.argwhere((labels > 2) & (labels < 8)).tolist(), k=3):
        letters = random.choice([string.ascii_uppercase, string.ascii_uppercase, string.ascii_lowercase])
        word = "".join(random.choices(letters + "  ", k=random.randint(5, 9)))
        font = ImageFont.load_default(patch * random.uniform(0.6, 1.4))
        ink = "black" if photo[y, x].mean() > 128 else "white"
        ImageDraw.Draw(picture).text((x, y), word, ink, font, "mm", stroke_width=random.choice([0, 0, 1]))
        ImageDraw.Draw(boxes).rectangle(ImageDraw.Draw(boxes).textbbox((x, y), word, font, "mm"), 1)
    features, shares = features_of(model, np.array(picture), np.array(boxes), TOKENS // 2)
    return features[shares[:, :, 1].float().mean(1) > 0.4]


def fit_lettering(parser: dict[str, torch.Tensor], lettered: torch.Tensor, others: torch.Tensor) -> torch.Tensor:
    """A logistic regression on features of unit length. The last value is its bias."""
    x = F.normalize((torch.cat([lettered, others]).float() - parser["parser.mean"]) * parser["parser.gain"])
    y = (torch.arange(len(x)) < len(lettered)).float()
    weights = torch.zeros(x.shape[1] + 1, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60)

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = x @ weights[:-1] + weights[-1]
        value = F.binary_cross_entropy_with_logits(logits, y) + 1e-5 * weights[:-1].square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return weights.detach()


def main(repositories: Path, out: Path) -> None:
    folder = repositories / "bearpaw" / "clothing-co-parsing"
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(1)
    names = [str(name[0]) for name in loadmat(folder / "label_list.mat")["label_list"][0]]
    index_of = {word: index for index, words in enumerate(LABELS.values()) for word in words.split()}
    table = np.array([index_of[name] for name in names], np.uint8)
    model = Dinov2Model.from_pretrained("facebook/dinov2-small", num_hidden_layers=LAYERS).eval()
    patches = [features_of(model, *examples(folder, number, table)) for number in random.sample(range(1, 1005), 700)]
    x, y = (torch.cat(column) for column in zip(*patches))
    parser = fit(x, y)
    products = sleeve_examples(repositories / "alexeygrigorev" / "clothing-dataset")
    edges = torch.stack([product_edges(model, parser, path) for _, path in products])
    lengths = torch.tensor([length for length, _ in products])
    lettered = torch.cat([lettered_patches(model, *examples(folder, number, table)[:2]) for number in range(1, 81)])
    parser["parser.lettering"] = fit_lettering(parser, lettered, x[y[:, :, 0].float().mean(1) < 0.5][::5])
    save_file({**parser, "parser.sleeves": fit_sleeves(edges, lengths)}, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
