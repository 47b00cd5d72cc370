"""Writes resources/models/garment-phrases.safetensors: SigLIP's embedding of each phrase in garment-phrases.json.

Usage: python embed_phrases.py
It needs torch, transformers and sentencepiece.
"""

import json
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from transformers import AutoTokenizer, SiglipTextModel

ROOT = Path(__file__).parents[2]
MODEL = "google/siglip-base-patch16-224"
# The mean of several wordings depends less on any one.
WORDINGS = ["{}", "a photo of {}", "a person wearing {}"]


@torch.no_grad()
def main() -> None:
    traits = json.loads((ROOT / "src/wardrobe/perception/garment-phrases.json").read_text())
    model, tokenizer = SiglipTextModel.from_pretrained(MODEL).eval(), AutoTokenizer.from_pretrained(MODEL)
    embeddings = {}
    for phrase in {phrase for phrases in traits.values() for phrase in phrases}:
        texts = [wording.format(phrase) for wording in WORDINGS]
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        embeddings[phrase] = F.normalize(F.normalize(model(**tokens).pooler_output).mean(0), dim=0)
    save_file(embeddings, ROOT / "resources/models/garment-phrases.safetensors")


if __name__ == "__main__":
    main()
