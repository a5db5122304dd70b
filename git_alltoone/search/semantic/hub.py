"""Downloading a model from Hugging Face. It is our only use of the network, apart from git's."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, model_info, snapshot_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils.tqdm import disable_progress_bars

from git_alltoone.locale import _
from git_alltoone.search.semantic import blamed_on_model
from git_alltoone.search.semantic.preparing import SETTINGS, weights_files


def why_offline(name: str, revision: str | None = None) -> str:
    """Empty if the hub answers. Its client would fall back on its cache without a word."""
    try:
        model_info(name, revision=revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except OfflineModeIsEnabled:
        return _("HF_HUB_OFFLINE is set")
    except HfHubHTTPError as error:
        status = error.response.status_code
        return f"HTTP {status}" if status >= 500 else ""  # The download tells of a wrong name.
    except HFValidationError:
        return ""
    except Exception as error:  # Of the client's own HTTP library.
        return " ".join(str(error).split())[:200] or type(error).__name__
    return ""


def download(name: str, revision: str | None = None, offline: bool = False) -> Path:
    """Into the hub's own cache, and of a model's many copies of its weights only the one that we use."""
    with blamed_on_model():
        with disable_progress_bars():
            patterns = list(SETTINGS)
            source = Path(
                snapshot_download(name, revision=revision, allow_patterns=patterns, local_files_only=offline)
            )
        for weights in weights_files(source):
            with suppress(EntryNotFoundError):
                hf_hub_download(name, weights, revision=source.name, local_files_only=offline)
                return source
        raise ValueError(_("the hub gave none of {source}", source=", ".join(weights_files(source))))
