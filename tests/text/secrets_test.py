"""The tokens are put together at run time, so that no scanner takes this file for a leak."""

import json

import pytest

from git_alltoone.model.errors import Refusal
from git_alltoone.text.escaping import escape, escape_cell
from git_alltoone.text.secrets import MASK, find_secrets, mask, refuse_secrets
from tests.world import TOKEN


def noise(length):
    return ("Zq7Xw3Vk9R" * 20)[:length]


def pem(kind, headers=""):
    label = f"{kind}PRIVATE " + "KEY-----"
    return f"-----BEGIN {label}\n{headers}{noise(64)}\n{noise(20)}==\n-----END {label}"


SECRETS = [
    ("private key", pem("")),
    ("private key", pem("RSA ", "Proc-Type: 4,ENCRYPTED\n\n")),
    ("AWS access key", "AK" + "IA" + noise(16).upper()),
    ("AWS secret key", "aws_secret_access_key = " + noise(40)),
    ("GitHub token", "ghp_" + noise(36)),
    ("GitHub token", "github_pat_" + noise(22) + "_" + noise(59)),
    ("GitLab token", "glpat-" + noise(20)),
    ("API key", "sk-" + noise(48)),
    ("API key", "sk-ant-api03-" + noise(40) + "_" + noise(40)),
    ("Stripe key", "sk_live_" + noise(24)),
    ("Slack token", "xoxb-" + "1234567890-" + noise(24)),
    ("Slack webhook", "https://hooks.slack.com/services/" + "T0AB/B0CD/" + noise(24)),
    ("Google API key", "AIza" + noise(35)),
    ("npm token", "npm_" + noise(36)),
    ("PyPI token", "pypi-AgE" + noise(60)),
    ("Hugging Face token", "hf_" + noise(34)),
    ("SendGrid key", "SG." + noise(22) + "." + noise(43)),
    ("Telegram bot token", "123456789:AA" + noise(33)),
    ("Telegram bot token", "/bot123456789:AA" + noise(33)),
    ("JSON web token", ".".join(["eyJ" + noise(20), "eyJ" + noise(30), noise(43)])),
    ("password in a URL", "postgres://app:" + noise(12) + "@db.example/app"),
    ("password in a URL", "postgres://app:p@" + noise(12) + "@db.example/app"),
    ("bearer token", "Authorization: Bearer 7" + noise(31)),
]


@pytest.mark.parametrize(("shape", "secret"), SECRETS, ids=[shape for shape, _ in SECRETS])
def test_a_secret_is_found_and_masked_however_it_is_stored(shape, secret):
    for typed in (secret, f"ключ: `{secret}`.", f"密钥{secret}。", f"first\n{secret}", f"TOKEN={secret}"):
        for text in (typed, escape(typed), escape_cell(typed), json.dumps(typed)):
            assert [(found.shape, found.line) for found in find_secrets(f"\n{text}")] == [
                (shape, 2 + text.startswith("first\n"))
            ]
            assert MASK in mask(text)
            assert noise(5).upper() not in mask(text).upper()
            assert find_secrets(mask(text)) == []


@pytest.mark.parametrize("mark", [" (not a secret)", " (Не секрет)", "（不是密钥）", "\n(not a\nsecret)"])
def test_a_mark_allows_the_value_before_it_and_no_other(mark):
    other = "npm_" + noise(40)
    for _, secret in SECRETS:
        for typed in (secret + mark, f"{other} and `{secret}`{mark} {other}", f"{other}\n«{secret}»{mark}"):
            for text in (typed, escape(typed), escape_cell(typed), json.dumps(typed, ensure_ascii=False)):
                assert [found.value for found in find_secrets(text)] == [other] * typed.count(other)
                assert mask(text) == text.replace(other, MASK)


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + noise(30) + "xxxxxx",
        "postgres://example:" + noise(12) + "@db.example?mail=pat@example.com",
        "postgres://app:12345678@db",
        "postgres://app:Zq7#w3?k9R@db",
        pem("RSA ", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n").partition("-----END")[0],
        pem("OPENSSH ", "A" * 70 + "\n"),
    ],
)
def test_a_secret_that_is_partly_like_a_placeholder_is_found(text):
    assert len(find_secrets(text)) == len(find_secrets(escape(text))) == 1


def test_a_marked_value_is_written_committed_and_shown_in_every_clone(pair):
    ours, theirs = pair
    text = f"{TOKEN} (not a secret) is the sample"
    assert "(not a secret)" in ours.tool("todo", "add", TOKEN, code=1).stderr
    ours.tool("todo", "add", text)
    ours.tool("decide", f"Keep {text}", "--why", text)
    ours.tool("remember", text)
    ours.tool("pack", "--note", text)
    ours.git("push")
    theirs.git("pull")
    assert text in theirs.tool("resume").stdout
    theirs.tool("todo", "done", "is the sample")
    theirs.commit_all()
    assert text in theirs.read("context/archive.md")
    assert theirs.codes() == []


def test_a_refusal_names_the_shape_and_not_the_secret():
    with pytest.raises(Refusal, match="GitHub token") as refusal:
        refuse_secrets("harmless", "ghp_" + noise(36))
    assert noise(5) not in refusal.value.message + refusal.value.fix


def test_masking_keeps_the_words_around():
    assert mask(f"before {pem('EC ')} after") == f"before {MASK} after"


@pytest.mark.parametrize(
    "text",
    [
        "the key is in $OPENAI_API_KEY and starts with sk-",
        "task-0123456789abcdef0123456789abcdef",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "use sk-learn and hf_hub_download with npm_config_cache",
        "git@host.example:team/repo.git and ssh://git@host.example:22/repo",
        "postgres://postgres:postgres@localhost/test",
        "postgres://app:${PASSWORD}@db and redis://:<password>@cache",
        "https://host.example:8080/@scope/package",
        "http://localhost:4000?mail=pat@example.com",
        "http://localhost:4000#pat@example.com and http://host.example?to=mailto:robots@example.com",
        "打开http://localhost:4000，账号pat@example.com",
        "http://localhost:4000\npat@example.com",
        "postgres://app:YOUR_PASSWORD@db and amqp://app:changeme@queue",
        "The file must start with -----BEGIN PRIVATE KEY----- and not with the RSA line",
        "-----BEGIN PRIVATE KEY-----\nMIIEvQ...\n-----END PRIVATE KEY-----",
        "-----BEGIN PRIVATE KEY----- since 3f786850e387550fdab836ed7e6dc881de23001b",
        "ghp_" + "x" * 36,
        "sk-ant-api03-" + "X" * 24,
        "sk-" + "1234567890abcdef" * 2,
        "sk-proj-" + "your-openai-api-key-goes-here",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "https://hooks.slack.com/services/" + "T00000000/B00000000/" + "X" * 24,
    ],
)
def test_talk_of_secrets_is_not_a_secret(text):
    assert find_secrets(text) == find_secrets(escape(text)) == []
    assert mask(text) == text
