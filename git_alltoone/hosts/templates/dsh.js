export const name = "alltoone"

const EDITS = ["edit", "write", "str_replace_editor"]

export const apply = (ctx) => {
  const chats = new Map()

  // One at a time for a chat, so that the briefing after a compaction follows its snapshot.
  const call = (event, chat, fields) => {
    const count = { input_tokens: chat.used, context_limit: chat.window }
    const sent = { session_id: chat.id, cwd: chat.cwd, ...count, ...fields }
    if (chat.isSubagent) Object.assign(sent, { session_id: chat.parent ?? chat.id, agent_id: chat.id })
    return (chat.last = chat.last.then(() => callHook(event, sent)))
  }
  const message = (text) => ({
    id: crypto.randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source: { kind: "plugin", plugin: name },
  })
  const open = ({ id, cwd = process.cwd(), origin, parentSession: parent }, source) => {
    const isSubagent = origin === "subagent"
    if (!chats.has(id)) chats.set(id, { id, cwd, source, isSubagent, parent, last: Promise.resolve() })
    return chats.get(id)
  }
  const close = (chat) => (chat.closed ??= call("end", chat).then(() => chats.delete(chat.id)))

  ctx.on("agent/session-start", ({ agent, source }) => {
    open(agent.session.header, source).source = source
  })

  // DSH doesn't wait for the event above, so the briefing joins the first step.
  ctx.on("agent/pre-step", async ({ agent, messages }, next) => {
    const step = await next()
    const chat = open(agent.session.header, "startup")
    if (step.kind !== "enter") return step
    const told = chat.source ? [call("start", chat, { source: chat.source })] : []
    chat.source = undefined
    const typed = messages.filter(({ source }) => source.kind === "user").flatMap(({ content }) => content)
    if (typed.length) {
      chat.isProlonged = false
      told.push(call("prompt", chat, { prompt: typed.map(({ text }) => text ?? "").join("\n") }))
    }
    const ours = (await Promise.all(told)).filter(Boolean).map(message)
    return { ...step, messages: [...step.messages, ...ours] }
  })

  ctx.on("tools/pre-execute", async ({ agent, name: tool, arguments: given }, next) => {
    const chat = chats.get(agent?.session.header.id)
    const reason = chat && EDITS.includes(tool) && (await call("guard", chat, { tool_input: given }))
    return reason ? { kind: "deny", reason } : next()
  })

  ctx.on("tools/post-execute", async ({ agent, name: tool, arguments: given }, _, next) => {
    const outcome = await next()
    const chat = chats.get(agent?.session.header.id)
    const text = chat && EDITS.includes(tool) && (await call("edit", chat, { tool_input: given }))
    return text ? { ...outcome, additionalContexts: [...(outcome.additionalContexts ?? []), message(text)] } : outcome
  })

  ctx.on("agent/turn-stopping", async ({ agent }) => {
    const chat = chats.get(agent.session.header.id)
    const text = chat && (await call("stop", chat, { stop_hook_active: chat.isProlonged }))
    if (!text) return
    chat.isProlonged = true
    agent.steer(message(text))
  })

  ctx.on("session/event", (session, { type, data }) => {
    const chat = chats.get(session.header.id)
    if (!chat) return
    if (type === "request/context") chat.window = data.contextWindow
    if (type === "assistant/message" && data.usage) {
      const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = data.usage
      chat.used = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
    }
    if (type === "compaction/end" && !data.error) {
      Object.assign(chat, { used: undefined, source: "compact" })
      call("compact", chat)
    }
  })

  ctx.on("agent/disposed", ({ agent }) => {
    const chat = chats.get(agent.session.header.id)
    if (chat) close(chat)
  })
  ctx.effect(() => () => Promise.all([...chats.values()].map(close)))
}
