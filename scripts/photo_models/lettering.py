"""Fits the weights that find lettering on a patch."""

import random
import string

import numpy as np
import torch
import torch.nn.functional as F
from examples import SKIRT, TOP, Examples, Pixels
from network import TOKENS, Parser, quarters_of
from PIL import Image, ImageDraw, ImageFont


def lettered_patches(parser: Parser, photo: Pixels, labels: Pixels) -> torch.Tensor:
    """Writes three random words on the clothes, and gives the features of the patches that they cross."""
    picture, boxes = Image.fromarray(photo), Image.new("L", photo.shape[1::-1])
    patch = (photo.shape[0] * photo.shape[1] / TOKENS) ** 0.5
    for y, x in random.choices(np.argwhere((labels >= TOP) & (labels <= SKIRT)).tolist() or [[0, 0]], k=3):
        letters = random.choice([string.ascii_uppercase, string.ascii_uppercase, string.ascii_lowercase])
        word = "".join(random.choices(letters + "  ", k=random.randint(5, 9)))
        font = ImageFont.load_default(patch * random.uniform(0.6, 1.6))
        ink = "black" if photo[y, x].mean() > 128 else "white"
        ImageDraw.Draw(picture).text((x, y), word, ink, font, "mm", stroke_width=random.choice([0, 0, 1]))
        ImageDraw.Draw(boxes).rectangle(ImageDraw.Draw(boxes).textbbox((x, y), word, font, "mm"), 1)
    is_crossed = quarters_of(np.array(boxes))[:, :, 1].float().mean(1) > 0.4
    return parser.features(parser.tokens(np.array(picture)))[is_crossed]


def fit_lettering(parser: Parser, examples: Examples, worn: list[tuple[torch.Tensor, torch.Tensor]]) -> torch.Tensor:
    """A logistic regression on features of unit length. The last value is its bias."""
    lettered = torch.cat([lettered_patches(parser, *examples.varied(number)) for number in range(1, 81)])
    others = [parser.features(tokens)[shares[:, :, 0].float().mean(1) < 0.5][::5] for tokens, shares in worn[::6]]
    x = F.normalize(torch.cat([lettered, *others]))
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
