"""Telling a message that asks for something from one that only says to go on. Pure."""

import re

_LONGEST = 120  # Characters.
_WORDS = (
    "ok okay okey k kk yes y yeah yep yup sure right alright all fine good great nice cool perfect awesome"
    " lgtm sounds looks agreed please pls plz thanks thank thx ty you hi hello hey hm hmm well so and then"
    " now just go goes going on ahead for it that this thats do continue proceed carry keep resume next"
    " lets let us try again retry finish up with the work working where left off we were was from me to"
    " shall should can could would i want like very much a lot is its got makes sense"
    " ок окей ага угу да ну так и а же хорошо ладно отлично супер понятно ясно верно согласен согласна"
    " спасибо спс пожалуйста привет давай давайте дальше далее продолжай продолжайте продолжи продолжим"
    " продолжаем продолжить продолжать делай сделай действуй поехали вперед го еще раз попробуй работай"
    " работу все теперь это мне можно большое с того места где остановились остановился"
)
_CHINESE = (
    "继续|接着|下一步|往下|开始|可以|没问题|谢谢|多谢|感谢|辛苦|明白|收到|同意|不错|你好|就这样|这样|再试|一次"
    "|重试|工作|麻烦|[好的嗯行对是请吧啊呀哦了做干来那你我很就要吗呢]"
)
_FILLERS = frozenset(_WORDS.split())


def is_small_talk(text: str) -> bool:
    """A refusal, a number or any word of substance makes it a request."""
    if len(text) > _LONGEST:
        return False
    plain = re.sub("['’]", "", text.casefold().replace("ё", "е"))
    return _FILLERS.issuperset(re.findall(r"\w+", plain if plain.isascii() else re.sub(_CHINESE, " ", plain)))
