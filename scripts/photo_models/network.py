"""DINOv2 small and the parser on it, as src/wardrobe/perception/dino-graph.ts builds them."""

import numpy as np
import torch
import torch.nn.functional as F
from examples import LABELS, Pixels
from PIL import Image
from transformers import Dinov2Model

FROZEN_LAYERS, PATCH, TOKENS, WIDTH, HIDDEN, RANK = 9, 14, 600, 384, 256, 16
DENSE_LAYERS = [
    *(f"attention.attention.{part}" for part in ("query", "key", "value")),
    "attention.output.dense",
    "mlp.fc1",
    "mlp.fc2",
]


def grid_of(photo: Pixels) -> tuple[int, int]:
    """The rows and columns of patches."""
    rows = int((TOKENS * photo.shape[0] / photo.shape[1]) ** 0.5)
    return rows, TOKENS // rows


def quarters_of(labels: Pixels) -> torch.Tensor:
    """Each label's share of each patch's four quarters."""
    rows, columns = grid_of(labels)
    resized = np.array(Image.fromarray(labels).resize((columns * PATCH, rows * PATCH), Image.Resampling.NEAREST))
    shares = F.avg_pool2d(F.one_hot(torch.from_numpy(resized).long(), len(LABELS)).permute(2, 0, 1).float(), PATCH // 2)
    return shares.reshape(len(LABELS), rows, 2, -1, 2).permute(1, 3, 2, 4, 0).reshape(-1, 4, len(LABELS)).half()


class Adapted(torch.nn.Module):
    """A frozen linear layer with a low-rank correction (LoRA; Hu et al., 2021)."""

    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Linear(frozen.in_features, RANK)
        self.up = torch.nn.Linear(RANK, frozen.out_features)
        for values in self.up.parameters():
            torch.nn.init.zeros_(values)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.frozen(x) + self.up(self.down(x))


class Parser(torch.nn.Module):
    """The frozen layers give features. The last three are adapted, so that a patch is named as part of its garment."""

    def __init__(self) -> None:
        super().__init__()
        dino = Dinov2Model.from_pretrained("facebook/dinov2-small").bfloat16().requires_grad_(False)
        self.embeddings, self.encoder = dino.embeddings, dino.encoder
        for layer in self.encoder.layer[FROZEN_LAYERS:]:
            for module in list(layer.modules()):
                for name, child in module.named_children():
                    if isinstance(child, torch.nn.Linear):
                        setattr(module, name, Adapted(child))
        self.mean, self.gain = torch.zeros(WIDTH), torch.ones(WIDTH)
        self.hidden, self.context = torch.nn.Linear(WIDTH, HIDDEN), torch.nn.Linear(WIDTH, HIDDEN)
        self.out = torch.nn.Linear(HIDDEN, 4 * len(LABELS))

    @torch.no_grad()
    def tokens(self, photo: Pixels) -> torch.Tensor:
        """The class token and each patch's, after the frozen layers."""
        rows, columns = grid_of(photo)
        resized = Image.fromarray(photo).resize((columns * PATCH, rows * PATCH), Image.Resampling.BILINEAR)
        levels = torch.from_numpy(np.array(resized)) / 255
        levels = (levels - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
        x = self.embeddings(levels.permute(2, 0, 1)[None].bfloat16())
        for layer in self.encoder.layer[:FROZEN_LAYERS]:
            x = layer(x)
        return x[0]

    def features(self, tokens: torch.Tensor) -> torch.Tensor:
        return (F.layer_norm(tokens[..., 1:, :].float(), (WIDTH,), eps=1e-6) - self.mean) * self.gain

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        """The logits of each label in each quarter of each patch of one picture."""
        with torch.autocast("cpu", torch.bfloat16):
            x = tokens[None]
            for layer in self.encoder.layer[FROZEN_LAYERS:]:
                x = layer(x)
            own = self.hidden(F.dropout(self.features(tokens), 0.15, self.training))
            context = self.context(F.layer_norm(x[0, 1:], (WIDTH,), eps=1e-6))
            return self.out(F.gelu(own + context)).float().reshape(-1, 4, len(LABELS))

    def fitted(self) -> dict[str, torch.Tensor]:
        """A correction takes its layer's name in DINOv2's file, which is not that in every version of transformers."""
        modules = {"hidden": self.hidden, "context": self.context, "out": self.out}
        for index, layer in enumerate(self.encoder.layer[FROZEN_LAYERS:], FROZEN_LAYERS):
            adapted = [module for module in layer.modules() if isinstance(module, Adapted)]
            for name, module in zip(DENSE_LAYERS, adapted, strict=True):
                modules[f"encoder.layer.{index}.{name}.down"] = module.down
                modules[f"encoder.layer.{index}.{name}.up"] = module.up
        own = {f"{name}.{part}": values for name, one in modules.items() for part, values in one.state_dict().items()}
        return {**own, "mean": self.mean, "gain": self.gain}
