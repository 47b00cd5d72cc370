"""Varies the street photos of Clothing Co-Parsing toward what users bring: studios, half-length crops and prints."""

import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage
from scipy.io import loadmat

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
SKIN, TOP, OUTERWEAR, DRESS, TROUSERS, SKIRT = range(2, 8)
PHOTOS = 1004
Pixels = NDArray[np.uint8]
Levels = NDArray[np.float32]


class Examples:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        names = [str(name[0]) for name in loadmat(folder / "label_list.mat")["label_list"][0]]
        index_of = {word: index for index, words in enumerate(LABELS.values()) for word in words.split()}
        self.table = np.array([index_of[name] for name in names], np.uint8)

    def photo(self, number: int) -> Image.Image:
        return Image.open(self.folder / "photos" / f"{number:04}.jpg").convert("RGB")

    def labels(self, number: int) -> Pixels:
        return self.table[loadmat(self.folder / "annotations" / "pixel-level" / f"{number:04}.mat")["groundtruth"]]

    def varied(self, number: int) -> tuple[Pixels, Pixels]:
        """One photo as a whole figure, a half-length crop or a garment cut out, with its labels."""
        photo, labels = np.array(self.photo(number), np.float32), self.labels(number)
        dye(photo, labels)
        self.draw_on(photo, labels)
        kind = random.choices(["whole", "half", "product"], [9, 10, 1])[0]
        groups = [group for group in ([TOP], [DRESS], [TROUSERS], [SKIRT]) if np.isin(labels, group).mean() > 0.04]
        if kind == "product" and groups:
            labels = labels * np.isin(labels, random.choice(groups))
        if kind == "product" or random.random() < 0.4:
            photo = on_backdrop(photo, labels > 0)
        return reframed(photo, labels, kind == "half")

    def scrap(self, width: int, height: int) -> Levels:
        """Part of a photo that has no pixel labels, often with a face in it."""
        other = self.photo(random.randint(PHOTOS + 1, 2 * PHOTOS))
        side = other.width * random.uniform(0.25, 0.6)
        left, top = (other.width - side) / 2, random.choice([0, random.uniform(0, other.height - side)])
        return np.array(other.resize((width, height), box=(left, top, left + side, top + side)), np.float32)

    def draw_on(self, photo: Levels, labels: Pixels) -> None:
        """Puts a print on the top, and gives the skin another tone or a tattoo."""
        rows, columns = np.nonzero(labels == TOP)
        if len(rows) > 8000 and random.random() < 0.35:
            half = int(len(rows) ** 0.5 * random.uniform(0.15, 0.35))
            y, x = (max(half, int(np.median(values))) for values in (rows, columns))
            box = np.s_[y - half : y + half, x - half : x + half]
            is_top = labels[box] == TOP
            photo[box][is_top] = self.scrap(*is_top.shape[::-1])[is_top]
        if random.random() < 0.25:
            photo *= 1 - softened(labels == SKIN) * (1 - np.float32([0.9, 0.8, 0.78]) * random.uniform(0.4, 0.8))
        if random.random() < 0.12:
            ink = ndimage.gaussian_filter(np.random.randn(*labels.shape), random.uniform(1.5, 3))
            is_inked = (labels == SKIN) & (np.abs(ink) < ink.std() * 0.5)
            is_inked[: len(labels) // 4] = False
            photo *= 1 - softened(is_inked) * 0.65


def softened(mask: NDArray[np.bool_]) -> Levels:
    return np.asarray(ndimage.gaussian_filter(mask.astype(np.float32), 0.8)[..., None])


def dye(photo: Levels, labels: Pixels) -> None:
    """Gives some garments a new colour and keeps their folds. A top and a bottom sometimes get the same one."""
    colour = None
    for label in (TOP, OUTERWEAR, DRESS, TROUSERS, SKIRT):
        area = labels == label
        if not area.any() or random.random() > 0.3:
            continue
        if colour is None or random.random() < 0.5:
            colour = random.choice(
                [np.full(3, 238), np.full(3, 30), [215, 175, 150], *np.random.randint(20, 250, (3, 3))]
            )
        grey = photo.mean(2, keepdims=True)
        folds = (grey - grey[area].mean()) * min(1.5, random.uniform(8, 25) / (grey[area].std() + 1))
        photo += softened(area) * (np.float32(colour) + folds - photo)


def on_backdrop(photo: Levels, subject: NDArray[np.bool_]) -> Levels:
    ground = random.choice([255, 250, 240, 225, 200, 130, 20]) + np.random.randint(-10, 10, 3)
    return np.asarray(photo + (1 - softened(subject)) * (ground - photo), np.float32)


def reframed(photo: Levels, labels: Pixels, is_half: bool) -> tuple[Pixels, Pixels]:
    """Leans, crops, mirrors and relights a photo. A half-length crop may cut through the head."""
    lit = (photo - 128) * random.uniform(0.8, 1.15) + 128 + random.uniform(-20, 20) + np.random.uniform(-8, 8, 3)
    picture, names = Image.fromarray(np.clip(lit, 0, 255).astype(np.uint8)), Image.fromarray(labels)
    if random.random() < 0.05:
        picture = picture.convert("L").convert("RGB")
    if random.random() < 0.15:
        picture = picture.filter(ImageFilter.GaussianBlur(random.uniform(0.5, 1.5)))
    if random.random() < 0.25:
        angle = random.uniform(-25, 25)
        picture = picture.rotate(angle, Image.Resampling.BILINEAR, fillcolor=picture.getpixel((2, 2)))
        names = names.rotate(angle)
    rows, columns = np.nonzero(np.array(names))
    height = rows.max() - rows.min()
    margin = int(height * random.uniform(0.04, 0.14))
    top = rows.min() + (int(height * 0.1) if is_half and random.random() < 0.15 else -margin // 2)
    bottom = rows.min() + int(height * random.uniform(0.36, 0.7)) if is_half else rows.max() + margin // 3
    columns = columns[rows < bottom]
    box = np.s_[max(0, top) : bottom, max(0, columns.min() - margin) : columns.max() + margin]
    step = random.choice([1, -1])
    return np.array(picture)[box][:, ::step], np.array(names)[box][:, ::step]
