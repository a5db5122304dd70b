"""What is known of words before any history is read: which are common, and which mean the same.

A history can't tell. "Tomorrow" is as rare among commits as "mutex", and a small history has no counts.
"""

# How people talk to an agent, whatever the subject.
TALK = """
    ok okay yes yeah yep nope please pls thanks thank hi hello hey hmm hm ha oh great good nice cool fine
    sure sorry let lets go ahead continue proceed done really maybe perhaps probably actually basically like
    want wanted wish need must try think guess suspect seem look looks know see tell say got get gets thing
    something anything everything someone somebody anyone nobody everyone else still yet now already even
    well bit lot one two first next last way idea make take put come give sometimes usually rather quite
    pretty though although however either neither every since without within via etc shouldn wouldn couldn
    won aren haven hasn weren cannot right instead
    давай давайте пожалуйста спасибо привет хорошо ладно ок окей отлично дальше продолжай продолжаем нужно
    надо можно можешь хочу хотим сделай сделать посмотри кажется может наверное просто теперь сейчас потом
    очень вообще какой-то почему-то тут здесь там опять снова пока сам свой будет после перед один два ну
    ага
    好的 继续 谢谢 请你 帮我 一下 可以 需要 现在 然后 这个 那个 一个 这样 已经 还是 就是 应该 觉得 看看 一些
    没有 不是 不要 但是 因为 所以 如果 或者 这里 为什么
"""

# What most work is made of.
EVERYDAY = """
    add fix use change update remove delete create write read run show check test commit push merge build
    file code function method class new old work bug issue problem error fail wrong help start stop end time
    case part point set keep move call open close find turn back long short small big large little better
    best simple easy clean current different example result project program repo repository line name value
    support implement improve review explain describe summarize summary finish task step pr request today
    day week month year people user team question answer reason mean happen cause allow ask follow include
    less few three four five ten able possible correct real whole always never often version release undo
    branch rebase squash amend uncommitted mistake typo rename refactor rerun lint changelog readme define
    overview walk main module core comment
    добавить добавь исправить исправь почини поправь использовать используем изменить измени обновить обнови
    удалить удали убери убрать создать создай напиши написать запусти запустить покажи проверь проверить
    тест коммит закоммить файл код функция метод класс новый старый работать работает работа ошибка проблема
    баг время случай пример результат проект строка имя значение задача день неделя месяц год пользователь
    вопрос каждый другой всегда никогда объясни версия
    添加 修复 使用 修改 更新 删除 创建 运行 显示 检查 测试 提交 文件 代码 函数 方法 问题 错误 时间 项目 用户
    功能 结果 任务 今天 一次 进行 实现 版本 增加 加上
"""

# Ordinary words, and those of any program. They say something, and never much.
COMMON = """
    above accept access account across act action active actual address advance advice affect afternoon age
    agree aim almost alone along alternative among amount annoy another anyway anywhere apart appear apply
    approach appropriate area argue around arrive article aside assume attempt attention author automatic
    available avoid aware away background bad base basic become begin behave behavior behaviour behind
    believe below benefit beside beyond board body book bother bottom box break brief bring business busy
    buy care careful carry catch certain chance chapter cheap choice choose claim clear clearly colleague
    collect combine common company compare complain complete complex concern condition confirm confuse
    consider consistent contain content context control convert copy cost count couple course cover custom
    customer cut daily data date deal decide decision deep default definitely depend description design
    detail determine develop developer difference difficult direct directly discuss display document
    documentation doc docs doubt down draft drop due early easier edit effect effort empty enable enough
    ensure enter entire entry especially evening event eventually ever exact exactly except exist expect
    experience explicit extra face fact fair fall familiar family far fast favor feature feedback feel field
    figure fill final finally fit flat focus folder forget form format forward free fresh friend front full
    fully further future general generate glad goal grow group half hand handle happy hard head hear heavy
    high history hit hold home hope hour house huge ignore imagine immediately important increase indeed
    information initial input inside intend interest internal introduce item job join jump key kind lack
    language late later latest lead learn least leave left length letter level life likely limit link list
    live load local log logic lose love low machine maintain major manage manual mark match matter meet
    meeting member mention message middle mind minor minute miss mode model modern modify moment money
    morning mostly multiple near nearly necessary night noise none normal note nothing notice number object
    obvious occur odd offer office option order original otherwise output outside overall page paper
    particular pass past path pay per person personal pick piece place plain plan play plus position
    practice prefer prepare present press prevent previous print process produce product production proper
    properly propose provide public pull purpose quick quickly quit raise range rare reach ready reasonable
    receive recent recently recommend record reduce refer reference regular relate relevant remain remember
    repeat replace reply report require respond response rest return risk room round row rule safe save
    screen search second section select send sense separate serious service setting setup several share ship
    shorter side sign similar simplify simply single sit situation size skip slightly solution solve soon
    sort sound source space speak special specific specify spend split stand standard state status stay
    store story straight strange string structure stuff style subject success suggest suite suppose surprise
    switch system table talk target term text therefore third throw title together tomorrow tool top topic
    total touch track trouble true false type typical understand unless unnecessary upgrade useful usual
    valid variable various view wait warning watch weird whatever whether wide wonder word world worry worse
    worth yesterday young application app argument command config configuration directory dependency
    environment exception install library package parameter script server client import compile tag diff ci
    src lib traceback info debug self py js ts rs monday tuesday wednesday thursday friday saturday sunday
    spring summer autumn winter six seven eight nine hundred thousand percent
    база большой быстро важно вариант вести взять видеть вместо вопрос выбрать выводить данные делать дело
    добавление документация должен думать запрос запуск знать идти иметь использование история команда конец
    лучше люди менять место модуль настройка начало несколько нормально общий обычно ответ отдельно папка
    параметр писать план поле получить понять последний правильно приложение причина работы раз решение
    сервер сервис система слишком сообщение список сразу статус стоит страница таблица текст тип часть число
    читать должна должно функцию ошибку почта завтра вчера утром большинство больше меньше вечер внутри
    возможность вообще главный говорить готовый группа дать действие дом достаточно друг заказать идея
    именно интересный информация клиент книга коллега компания количество короткий лишний любой маленький
    мало много момент название найти написано например начать небольшой нужный обязательно оставить основной
    оформить офис первый плохо подумать помочь помощь попробовать последовательность поставить посчитать
    предложить пример проверка простой пункт пусть путь разный размер решить сначала совсем составить
    сохранить способ срок сторона указать учитывать хватать хороший цель человек
    数据 系统 配置 设置 参数 命令 信息 内容 支持 处理 返回 输出 输入 文档 目录 服务 请求 页面 列表 方式 情况
    开始 完成 直接 正常 默认 所有 之前 之后 以后 其他 比较 可能 知道 出现 发现 提供 通过 公司 团队 明天 昨天
    下午 准备 上午 晚上 最后 最近 目前 今年 大家 自己 别人 同事 客户 朋友 方法 办法 方案 计划 原因 影响 建议
    意见 想法 希望 要求 需求 注意 考虑 讨论 说明 介绍 解释 总结 整理 安排 选择 确认 确定 决定 保持 保存 包括
    包含 存在 成功 失败 正确 简单 复杂 重要 主要 基本 一般 一些 一样 一起 一直 不同 相关 相同 部分 全部 每次
    每个 几个 两个 第一 第二 很多 非常 特别 而且 并且 另外 同时 只是 只有 还有 只要 不能 不会 能不 必须 尽量
    大概 左右 地方 时候 工作 事情 东西 方面 过程 逻辑 程序 模块 接口 类型 名称 名字 格式 状态 操作 执行 调用
    生成 获取 读取 写入 发送 打开 关闭 优化 调整 改成 改为 新增 开发 环境 脚本 示例 例子 报错 异常 提示 消息
    会议 活动 邮件
"""

# The rest of plain English, much of which programs borrow.
FAMILIAR = """
    abandon absolute abstract accident accurate achieve adapt adjust admin adopt advantage advertise agenda
    agent air alert alive allocate alter amazing analyse analysis anchor angry animal announce annual
    anxious apology appreciate approve april arrange array art artist assign assist attach attack attend
    audience audit august authority average award baby backup bag balance ball bank bar bare batch battery
    beach bear beat beautiful bed bedroom beginner belong bike bill bind bird birthday bite black blame
    blank blind block blog blood blow blue boat bold bonus boot border boring borrow boss bottle bound boy
    brain brand bread breakfast bridge bright broad brother browser budget buffer bump bunch bundle burn bus
    button cake calculate calendar calm camera campaign cancel candidate cap capture car card career cast
    cat category center centre chain chair challenge channel character charge chart chat checklist chicken
    child circle city clarify classic click climb clock clothes cloud club coach coffee cold collection
    college color colour column comfortable communicate community compete component compose computer concept
    conference confident conflict connect constant construct consume contact contract contribute
    conversation cook corner country crash credit critical cross crowd culture curious cycle damage dance
    danger dark dashboard daughter dead deadline dear debate december declare decline decrease defend degree
    delay deliver demand demo deny department deploy desk destroy detect device diagram die dinner dirty
    disagree disappear discover dish distance distribute divide doctor dog dollar domain door dot double
    download dozen drag draw dream dress drink drive dry dump duty earn earth eat economy edge education
    efficient egg element email emergency employ encourage energy engine engineer enjoy equal escape essay
    essential estimate evaluate evidence exam excellent exchange excite excuse execute exercise exit expand
    expensive experiment expert explore export expose express extend external extract eye factor factory
    fancy farm fashion father fault fear february fee feed fetch fight film filter finance finger fire firm
    fish flag flexible flight flip float floor flow flower fly fold food foot force foreign frame frequent
    fruit fun fund furniture gain game gap garden gate gather gentle gift girl glass global gold grab grade
    grammar grant graph green grid ground guard guest guide habit hair hall hang harm header health heart
    heat height hide highlight hill hint hire hobby holiday honest hook horse hospital host hot hotel human
    hurry hurt husband ice icon ideal identify ill image impact implicit impossible impress incident income
    independent index indicate individual industry influence inform inherit insert insight inspect instance
    instruction insurance integrate intention interface interview invalid invent investigate invite involve
    island isolate january journey judge july june junior kid kill king kitchen knock label lake land
    landing laptop launch law lawyer layer layout lazy leader leak legal lesson lie lift light loan locate
    lock lonely loop loose loud luck lunch mad magic mail maker manner map march margin market marry master
    material maximum meal measure media medium memory menu mess metric migrate mile milk minimum mirror mix
    mobile monitor mood mother motion mountain mouse movie music narrow nation native natural navigate
    negative neighbor neighbour nest net network news newsletter node north notes notify november nurse
    observe obtain october offline oil onboarding online operate opinion opportunity opposite organise
    organize outline overwrite owe owner pace pack pad pain paint pair panel paragraph parent park parse
    partial partner party patch patient pattern pause peak pen perfect perform period permanent permission
    phase phone photo phrase physical picture pin pipe pitch plane plant plate platform pleasant plenty plot
    plug pocket poem police policy polish polite pool poor pop popular port portion pose positive post pot
    potential pour power practical precise predict preserve pressure preview price primary principle
    priority private prize procedure professional profile profit progress promise promote prompt proof
    property protect proud prove publish pure qualify quality quantity quarter query queue quiet quote race
    radio rain random rank rate raw react reader realise realize recipe recognise recognize recover red
    reflect refresh refuse regard region register reject relation relax reliable rely remind remote render
    rent repair represent research reserve reset resolve resource respect responsible restart restaurant
    restore restrict resume retain retrieve reuse reveal revenue reverse rewrite rich ride ring rise river
    road roadmap rock role roll roof root rough route routine rush sad salary sale salt sample satisfy scale
    scan scene schedule scheme school science scope score scratch scroll sea season seat secret secure seed
    seek segment sell senior sensible sensitive sentence september sequence series serve session settle
    shadow shake shall shape sharp sheet shelf shell shift shine shoe shoot shop shot shut sick sight signal
    significant silent silly sing sink sister site sketch skill skin sky sleep slice slide slip slot slow
    smart smell smile smooth snow social soft software son song south spare speech speed spell spin spirit
    spot spread sprint square stable stack staff stage stair stale stamp star statement static station
    steady steal stick stock stone storage storm strategy stream street stress stretch strict strike strip
    strong struggle student study stupid submit subscribe subtle sudden suffer sugar suit sum sun supply
    surface survey survive swap sweet swim symbol tab tail tall tap taste tax tea teach teacher tear
    technical technique technology template temporary tend theme theory thick thin thread threat ticket tidy
    tie tight timeline tiny tip tire token tone tooth tour tower town trace trade traffic trail train
    transfer transform translate trap travel treat tree trend trial trick trigger trim trip trust truth tune
    tutorial twice twist ugly unique unit universe unknown unusual upload upper upset urgent vacation van
    vary vehicle vendor verify video village visible visit visual voice volume volunteer vote wake wall war
    warm wash waste water wave weak wear weather web website wedding weekend weekly weight welcome west
    wheel white width wife wild willing win wind window wine wing wipe wire wise woman wood worker workflow
    workshop wrap yard yellow zero zone
"""

# A report names a thing in its own words. Each group is one thing.
SAME = """
    dict dictionary mapping,
    remove drop delete eliminate rid, crash segfault segmentation panic sigsegv,
    slow sluggish performance perf, fast faster speed quick speedup, hang freeze stuck deadlock,
    color colour, behavior behaviour, directory folder dir, config configuration setting settings,
    argument arg, parameter param, option flag, dependency dep deps, document doc docs documentation,
    environment env, variable var, repository repo, error exception, warn warning,
    hide hidden suppress silence silent, ignore skip, disable off, revert undo rollback, restore reinstate,
    duplicate twice double dedupe, empty blank, whitespace space, encoding charset, unicode utf8,
    terminal console tty, executable binary exe, mac macos osx darwin, windows win32,
    flaky intermittent sporadic random, retry rerun, delay sleep pause wait, limit cap maximum max,
    minimum min, cache memoize, parallel concurrent, async asynchronous, sync synchronous,
    auth authentication, login signin, password passphrase, database db, postgres postgresql, timezone tz,
    timestamp mtime, symlink symbolic, lowercase lower, uppercase upper, truncate cut trim strip,
    escape quote, sort order, print output display, expand expansion, complete completion autocomplete,
    optimize optimise optimisation, initialize initialise init, normalize normalise, serialize serialise,
    deprecate obsolete, upgrade bump, reload refresh, start startup launch, exit quit,
    abort cancel interrupt, invalid malformed corrupt, unused dead redundant unneeded unnecessary,
    regex regexp, email mail, float floating, integer int, remote upstream, temporary temp tmp,
    statistics stats, reference ref, character char, library lib,
    удалить убрать выпилить, падать падение вылетать, медленно тормозить, папка каталог директория,
    настройка конфиг конфигурация, повтор повторный повторять ретрай, кеш кэш, кешировать кэшировать,
    база бд, дубль дубликат дважды, ограничение лимит,
    删除 移除 去掉, 配置 设置, 目录 件夹, 重复 两次, 崩溃 闪退
"""

# What is said where something is settled, or a reason is given. In lower case.
SETTLES = (
    r"\b(?:because|since|otherwise|so that|instead|never|always|must|only|rule|policy|from now on|agreed"
    r"|decided?|settled?|exception|intention\w*|deliberate\w*|on purpose|no longer|any ?more|avoid\w*"
    r"|do(?:es)?(?:n['’]t| not)|can['’]t|cannot|won['’]t|let['’]s|make it|at most|at least|unless|scrap"
    r"|actually|causes?d?|breaks?|broke|workaround|revert\w*|потому|поскольку|так как|иначе|чтобы|вместо"
    r"|никогда|никак\w+|всегда|только|нельзя|правил[оа]|решен[оа]|решили|договорились|отныне|теперь"
    r"|больше не|не будет|не надо|пусть|из-за)\b"
    r"|因为|否则|以免|避免|导致|不要|不能|不再|不许|禁止|必须|一律|永远|只能|只用"
    r"|规则|决定|以后|改成|改为|改用|那就|最多"
)

# How a request starts. In lower case.
LEAD = r"(?:\W*(?:(?:please|now|ok|great|can you|could you|пожалуйста|теперь|давай)\b|请|帮我|现在))*\W*"
CHORE = (
    r"(?:(?:run|rerun|show me|explain|describe|summari[sz]e|translate|review|check that|read|walk|give me"
    r"|list|where|which|what is|what's|what are|how do|how does|commit|push|squash|rebase|help me"
    r"|запусти|покажи|объясни|расскажи|переведи|где|закоммить|посоветуй)\b|运行|解释|翻译|总结|介绍)"
)
NEW_WORK = (
    r"(?:(?:add|write|implement|create|generate|design|build|set up|port|export|добавь|напиши|создай)\b"
    r"|添加|写|创建|实现|生成)"
)
ASKS_WHY = r"\b(?:why|почему|зачем)\b|为什么"
AT_HAND = (
    r"\bthis (?:\w+ )?(?:function|method|helper|class|file|code|variable)\b"
    r"|\bi (?:just (?:wrote|created|added)|have (?:open|selected))\b"
    r"|\b(?:этот метод|эту функцию|этот файл)\b|这个(?:方法|函数|文件)"
)
