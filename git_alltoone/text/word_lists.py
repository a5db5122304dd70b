"""Word lists of the three languages, and the endings of Korean nouns."""

# Particles, and the forms of "to be" and "to do" that are written together with a noun.
KOREAN_ENDINGS = """
    이 가 은 는 을 를 의 에 도 만 와 과 로 랑 나 들 께 으로 에서 에게 한테 께서 부터 까지 보다 처럼 마다
    조차 마저 밖에 대로 로서 로써 라고 라는 라도 라면 다 이다 입니다 였다 이었다 예요 이에요 이며 이고
    하다 한다 했다 합니다 했습니다 하세요 해요 해야 해서 하고 하면 하기 하지 하여 하 한 할 함 해
    되다 된다 됐다 되었다 됩니다 되면 되지 되어 되 된 될 됨
""".split()  # noqa: SIM905

# Words that say nothing of a query's subject. They are indexed, and used when a query has no others.
FILLERS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by can could
    d did didn do does doesn doing don during each for from had has have having he her here hers herself
    him himself his how i if in into is isn it its itself just ll m many me might more most much my no nor not
    of off on once only or other our ours out over own re s same shall she should so some such t than that the
    their theirs them themselves then there these they this those through to too under until up us ve very was
    wasn we were what when where which while who whom whose why will with would you your yours

    а без бы был была были было быть в вам вас во вот все всех вы где да для до его ее ей ему если есть еще же
    за зачем и из или им их к как какая какие каким какими каких какого какое какой каком какому какую каков
    какова каково каковы кем ко когда кого ком кому которая которого которое которой котором которые который
    которых кто куда ли меня мне мы на над нам нас не него нее нет ни них но о об он она они оно от откуда по
    под почему при про с свое своей свои своих свой свою себя сколько со так также там те то того тоже только
    том тот ты у уже чего чей чем чему что чтобы чья чьи эта эти этих это этого этой этом этот эту я

    的 了 是 我 你 在 和 与 吗 呢 吧 啊 么 什 哪 谁 什么 怎么 怎样 如何 多少 哪个 哪些 哪里 哪一 为何
    是什 为什 我们 你们 他们 时候 么时 是谁 是否 是多 有多

    이 가 은 는 을 를 의 에 도 와 과 로 으로 에서
    """.split()  # noqa: SIM905
)

# English forms that a stemmer can't bring together. The first word of a group stands for the rest.
# Forms that are also other common words (left, saw, bit, rose) are not here.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
    fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen,
    get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard,
    hide hid hidden, hold held, index indices, keep kept, know knew known, lead led, learn learnt, lend lent,
    lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid, ride rode ridden, run ran,
    say said, see seen, seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung, sit sat,
    sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam swum,
    take took taken, teach taught, tell told, think thought, throw threw thrown, tooth teeth,
    understand understood, wake woke woken, wear wore worn, win won, woman women, write wrote written
"""
BASE_FORMS = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]}

# Patterns for the months' names.
DAYS_AGO = {
    "today": 0,
    "сегодня": 0,
    "今天": 0,
    "yesterday": 1,
    "вчера": 1,
    "昨天": 1,
    "позавчера": 2,
    "前天": 2,
}

# How a question about time starts, and the terms (so stems) of a note that places something in time.
ASKS_WHEN = ("when", "how long", "когда", "как давно", "как долго")
ASKS_WHEN_ANYWHERE = ("什么时候", "何时", "多久", "哪天")
TIME_TERMS = frozenset(
    """
    yesterday today tomorrow tonight ago last next recent sinc weekend week month year
    monday tuesday wednesday thursday friday saturday sunday
    вчер сегодн завтр назад прошл недавн недел месяц год понедельник вторник четверг пятниц суббот воскресен
    昨天 今天 明天 上周 下周 周末 去年 今年 明年 个月 最近 星期
    """.split()  # noqa: SIM905
)
OWN_TERMS = frozenset(("i", "my", "we", "our", "я", "мы", "мо", "наш", "我"))
