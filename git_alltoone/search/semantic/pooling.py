"""How a model makes one vector of its tokens' vectors, as sentence-transformers' settings say it."""

from collections.abc import Mapping, Sequence
from typing import Any

from git_alltoone.locale import _

_FLAG = "pooling_mode_"
_FIRST = ("cls", "cls_token")
_MEAN = ("mean", "mean_tokens", "mean_sqrt_len_tokens")  # Alike, once the vector has length 1.
_STEPS = ("Transformer", "Pooling", "Normalize")


def pooling_folder(modules: Sequence[Mapping[str, Any]]) -> str:
    """From the list of a model's steps. One that we would leave out makes other vectors, so it is refused."""
    steps = {str(module["type"]).rpartition(".")[2]: str(module["path"]) for module in modules}
    for step in steps:
        if step not in _STEPS:
            raise ValueError(_("its step {step} is not supported", step=step))
    return steps.get("Pooling", "")


def pools_first(settings: Mapping[str, Any], has_prompts: bool) -> bool:
    """Whether the first token stands for the text, and not the mean of all. Any other way is refused."""
    flags = [key.removeprefix(_FLAG) for key, is_on in settings.items() if key.startswith(_FLAG) and is_on]
    named = settings.get("pooling_mode") or flags or "mean"
    mode = named if isinstance(named, str) else "+".join(named)
    if mode not in (*_FIRST, *_MEAN):
        raise ValueError(_("it pools by {mode}, and only cls and mean are supported", mode=mode))
    if has_prompts and settings.get("include_prompt") is False:
        raise ValueError(_("it leaves its prompt out of the pooling, which is not supported"))
    return mode in _FIRST
