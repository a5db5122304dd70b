"""Texts as vectors, by a model that the user has fetched. Its modules need the extra `semantic`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from git_alltoone.locale import _
from git_alltoone.model.errors import ModelFailed

# ONNX Runtime and the hub's client report on their use unless these are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


@contextmanager
def blamed_on_model() -> Iterator[None]:
    """The libraries raise anything from `KeyError` to a bare `Exception` at a file that they can't use."""
    try:
        yield
    except Exception as error:
        cause = (
            _("it has no {error}", error=error)
            if isinstance(error, KeyError)
            else " ".join(str(error).split())
        )
        raise ModelFailed(cause[:300] or type(error).__name__) from None
