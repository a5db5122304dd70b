"""All values are made up. `@@` stands for one, so that no scanner takes this file for a leak."""

import json

import pytest

from git_alltoone.text.escaping import escape, escape_cell
from git_alltoone.text.secrets import MASK, find_secrets, mask

RANDOM, CHOSEN, WORD = "Vb47qxn20TrK", "Winter2031!", "marzipan"

SET_TO_A_WORD = """
DB_PASSWORD=@@
export PGPASSWORD='@@'; psql
docker run -e MYSQL_ROOT_PASSWORD=@@ mysql
SMTP_PASS=@@, on staging
DB_PASSWORD_PROD=@@
Server=db;User Id=sa;Password=@@;Encrypt=true
Driver={x};Uid=sa;Pwd=@@;
host=db user=app password=@@ sslmode=require
jdbc:mysql://db/app?user=app&password=@@&ssl=true
app:@@@tcp(db:3306)/app
sqlplus app/@@@orders
connect(user="app", password="@@")
os.environ["DB_PASSWORD"] = "@@"
'password' => '@@',
mysql -u root -p@@ orders
运行`mysqldump -h db -p'@@' orders`即可
curl -sS -u admin:@@ https://host.example
curl https://host.example --user "admin:@@"
sshpass -p @@ ssh host
tool --db-password=@@
CREATE USER app IDENTIFIED BY '@@';
"""
SET_TO_MORE = """
password: @@
{"user": "app", "password": "@@"}
**Password:** `@@`
spring.datasource.password=@@
<password>@@</password>
Пароль: @@
数据库密码：@@，别外传
tool --password @@ --verbose
redis-cli -h cache -a @@ ping
docker login -u app -p @@ registry
ALTER ROLE app PASSWORD '@@'
"""
SET_AT_RANDOM = """
API_TOKEN=@@
SECRET_KEY_BASE=@@
client_secret: @@
PAYMENTS_KEY=@@
password  =  @@
machine host login app password @@
curl -u @@: https://host.example
apiKey: "@@"
curl -H "X-Api-Key: @@"
https://host.example/feed?token=@@&page=2
AccountName=app;AccountKey=@@;EndpointSuffix=host
Authorization: Basic @@
ENV DB_PASSWORD @@
токен: @@
The staging password is @@.
测试库的密码是@@
"""
SAID = """
the password is @@, log in
The password for user1 on staging is @@
change the admin password to @@ please
log in with password @@
пароль от базы — @@
my pw is @@, or so
Зайди с паролем @@
смени пароль на @@.
密码是@@，请登录
把密码改成 @@
数据库密码@@
"""
SAID_AT_RANDOM = """
use the token @@ for now
here is my API key: @@
вот токен бота @@
пароль от тестовой базы @@
ключ API @@
令牌为@@。
password:\\n@@
"""
TALK = """
Hash the password with argon2id, not SHA-256
Password: at least 12 characters; token: 15min lifetime
password: Argon2id-hashed
The password is wrong.
{password: string,rememberMe: boolean}
The password is stored in 1Password, and the token is expired
the password is required, the token is JWT
The password is base64-encoded
Fix the token refresh in 3f786850e3 and the password form in auth_v2.py:120
Password reset: AUTH-1234
Rotate the password on 2031-04-01
DB_PASSWORD=$DB_PASSWORD, PGPASSWORD=${PG_PASS:-x} and TOKEN=$(cat token.txt)
Password=%DB_PASS%; password={{ vault_db }}; TOKEN: ${{ secrets.NPM_TOKEN }}
DB_PASSWORD=<your password>, API_KEY=your-key-here, PASSWORD=changeme, PASSWORD=********
DB_PASSWORD=... or DB_PASSWORD=xxxxxxxx or API_TOKEN=sk-…
Leave DB_PASSWORD= empty
POSTGRES_PASSWORD=postgres
password=os.environ["DB_PASSWORD"], token=get_token(), secret=settings.oauth2_secret
connect(password=new_password) with password: Optional[str] or password: VARCHAR(255)
password = hashed
PASSWORD_FILE=/run/secrets/db1 PASSWORD_MIN_LENGTH=123456 PWD=/home/pat/app2
password: op://team/db2/password or password: vault:kv/db1
max_tokens=128000, token=cl100k_base, TOKEN_TTL=3600s, pad_token="[PAD]"
PASS: test_login2 and bypass=cache2go
mysql -u root -p orders, mysql -p$MYSQL_PWD, mysql -p<password>, mysql -P3306 --port=3306
curl -u user:password, curl -u "$USER:$TOKEN", curl -u admin https://host.example:8443
docker run -p 5432:5432 postgres, then docker login --password-stdin
DB_PASSWORD=from-vault, DB_PASSWORD=значение, password=password1
CACHE_KEY=user42v3x9q1
Give --password instead of --token
![coverage](https://host.example/badge.svg?token=QX71LM4ZP0)
Пароль хранится в Vault, пароль: обязателен, токен — одноразовый
Пароль неверный, включи отладку utf8mb4
密码保存在Vault2中，密码用bcrypt加密，令牌是JWT
密码：至少8位
"""


def lines(block):
    return [line.replace("\\n", "\n") for line in block.strip().split("\n")]


def as_stored(typed):
    return typed, escape(typed), escape_cell(typed), json.dumps(typed, ensure_ascii=False)


@pytest.mark.parametrize(
    ("block", "values"),
    [(SET_TO_A_WORD, (RANDOM, CHOSEN, WORD)), (SET_TO_MORE, (RANDOM, CHOSEN)), (SET_AT_RANDOM, (RANDOM,))],
    ids=["any", "no word", "random"],
)
def test_a_value_that_is_assigned_or_passed_is_found_however_it_is_stored(block, values):
    for line in lines(block):
        for value in values:
            for text in as_stored("first\n" + line.replace("@@", value, 1) + "\nlast"):
                assert [found.value for found in find_secrets(text)] == [value], text
                assert mask(text) == mask(text, is_chat=True) == text.replace(value, MASK)
                assert find_secrets(mask(text)) == []


def test_in_a_chat_a_value_that_follows_the_word_is_masked():
    said = [(line, value) for line in lines(SAID) for value in (RANDOM, CHOSEN, "40917752")]
    said += [(line, RANDOM) for line in lines(SAID_AT_RANDOM)]
    said += [("my password is @@.", WORD), ("密码是@@", WORD), ('the passphrase is "@@" now', "owl eats jam")]
    for line, value in said:
        assert mask(line.replace("@@", value), is_chat=True) == line.replace("@@", MASK)


def test_talk_placeholders_and_references_pass():
    for line in lines(TALK):
        assert [found for text in as_stored(line) for found in find_secrets(text)] == [], line
        assert mask(line, is_chat=True) == line


def test_the_mark_allows_such_a_value_too():
    for text in as_stored(f'DB_PASSWORD="{RANDOM}" (not a secret) and mysql -p{CHOSEN}'):
        assert [found.value for found in find_secrets(text)] == [CHOSEN]


def test_a_long_value_is_masked_to_its_end():
    assert mask(f"TOKEN={RANDOM * 40}== next") == f"TOKEN={MASK} next"


def test_a_value_that_was_committed_before_blocks_nothing_but_a_new_one_does(either):
    project, before = either, f"Deploy with DB_PASSWORD={RANDOM}"
    assert "holds a secret (password" in project.tool("todo", "add", before, code=1).stderr
    project.tool("todo", "add", "Deploy with SOMETHING")
    project.tool("decide", "Use Postgres", "--why", "it is there")
    project.tool("remember", "Deploy with SOMETHING, they say")

    def put(old, new):
        for path in (*project.path.glob("context/**/*.*"), project.path / "handoff.md"):
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))

    put("Deploy with SOMETHING", before)
    project.commit_all("As an earlier release did", "--no-verify")
    briefing = project.tool("resume").stdout
    assert ("Use Postgres" in briefing, "Next step: Deploy with DB_PASSWORD=[secret]" in briefing) == (
        True,
        True,
    )
    assert "secret" in project.codes()
    project.write("app.py", "")
    project.commit_all()
    project.tool("todo", "add", "Buy shelves")
    project.tool("remember", "Shelves are cheap")
    project.tool("pack")
    if "pull-requests" in project.tool("config", "workflow").stdout:
        put("Buy shelves", f"Buy with DB_PASSWORD={CHOSEN}")
        assert "holds a secret" in project.git("commit", "-am", "New", code=1).stderr
        project.git("checkout", ".")
        project.tool("gather")
    project.write("context/state.json", "{")
    project.tool("repair", "--from-history", "--yes", code=1)  # It restores HEAD, and names the secret.
    put(RANDOM, "$DB_PASSWORD")
    project.commit_all()
    assert project.codes() == []
    assert project.tasks()[-2:] == ["Deploy with DB_PASSWORD=$DB_PASSWORD", "Buy shelves"]
