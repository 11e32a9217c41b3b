"""Reads a model's name and lists of texts as JSON, and writes the seconds taken and each text's loss."""

import json
import sys
import time

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

name, lists = json.load(sys.stdin)
torch.set_num_threads(1)
tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name).eval()
tokenizer.pad_token = tokenizer.eos_token


@torch.inference_mode()
def losses(texts: list[str]) -> list[float]:
    batch = tokenizer([tokenizer.bos_token + text for text in texts], padding=True, return_tensors="pt")
    logits, wanted = model(**batch).logits[:, :-1], batch["input_ids"][:, 1:]
    each = torch.nn.functional.cross_entropy(logits.flatten(0, 1), wanted.flatten(), reduction="none")
    return (each.view_as(wanted) * batch["attention_mask"][:, 1:]).sum(1).tolist()


for some in (lists[:8], lists):  # the first warms up
    started = time.perf_counter()
    scores = [loss for texts in some for loss in losses(texts)]
json.dump([time.perf_counter() - started, scores], sys.stdout)
