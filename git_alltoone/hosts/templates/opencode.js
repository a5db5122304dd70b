const EDITS = ["edit", "multiedit", "write", "patch", "apply_patch"]

// What happens in the chats of one folder, whichever version of OpenCode tells us of it.
const follow = (directory) => {
  const chats = new Map()
  const chat = (id) => chats.get(id) ?? chats.set(id, {}).get(id)
  const call = (event, id, fields) => {
    const { parent } = chat(id)
    const who = parent ? { session_id: parent, agent_id: id } : { session_id: id }
    return callHook(event, { ...who, cwd: directory, ...fields })
  }
  // For a subagent it is the pinned decisions.
  const brief = (id) => (chat(id).briefing ??= call("start", id, { source: chat(id).source ?? "resume" }))

  return {
    chats,
    chat,
    prompted: async (id, prompt) => {
      const state = chat(id)
      if (state.parent) return
      await Promise.all([state.counted, brief(id)])
      // The reminder waits for the user's next message, so that it never starts a turn.
      state.turn = [await state.reminder, await call("prompt", id, { prompt })]
      state.reminder = undefined
    },
    system: async (id) => [await brief(id), ...(chat(id).turn ?? [])].filter(Boolean),
    // Throws the reason, which is how a plugin denies a tool.
    guard: async (id, tool, given) => {
      const reason = EDITS.includes(tool) && (await call("guard", id, { tool_input: given }))
      if (reason) throw new Error(reason)
    },
    usedTool: async (id, tool, given) => (EDITS.includes(tool) ? call("edit", id, { tool_input: given }) : ""),
    // The tool keeps the count, so that a chat continued in another process has it too.
    counted: (id, used, window) => {
      const state = chat(id)
      if (state.parent || !used || state.used === used) return
      state.used = used
      const send = () => call("status", id, { input_tokens: used, context_limit: window })
      state.counted = Promise.resolve(state.counted).then(send)
    },
    compacting: (id) => call("compact", id),
    compacted: (id) =>
      Object.assign(chat(id), { briefing: undefined, used: undefined, turn: [], source: "compact" }),
    stopped: (id) => {
      const state = chat(id)
      if (state.parent) return
      const before = Promise.all([state.reminder, state.counted])
      state.reminder = before.then(([waiting]) => waiting || call("stop", id))
    },
    close: async () => {
      for (const [id, state] of chats) {
        await state.counted
        if (state.briefing && !state.parent) await call("end", id)
      }
    },
  }
}

// OpenCode 1.
const server = async ({ directory }) => {
  const on = follow(directory)
  const windows = new Map() // By model, since a small one may write the chat's title.
  return {
    // Only where every command is asked about. The last rule that matches wins, so the user's own still do.
    config: async ({ permission }) => {
      const rules = permission?.bash === "ask" ? { "*": "ask" } : permission?.bash
      if (rules?.["*"] !== "ask") return
      const ours = Object.entries(RULES).filter(([pattern]) => !(pattern in rules))
      const all = Object.entries(rules).flatMap((rule) => (rule[0] === "*" ? [rule, ...ours] : [rule]))
      permission.bash = Object.fromEntries(all)
    },
    dispose: on.close,
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      await on.prompted(sessionID, typed.map((part) => part.text).join("\n"))
    },
    "experimental.chat.system.transform": async ({ sessionID, model }, { system }) => {
      if (!sessionID) return
      windows.set(model?.id, model?.limit?.context)
      system.push(...(await on.system(sessionID)))
    },
    "tool.execute.before": ({ tool, sessionID }, { args }) => on.guard(sessionID, tool, args),
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const text = await on.usedTool(sessionID, tool, args)
      if (text) result.output += `\n\n${text}`
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await on.compacting(sessionID)
    },
    event: async ({ event: { type, properties } }) => {
      const { info, sessionID } = properties ?? {}
      if (type === "session.created") Object.assign(on.chat(info.id), { parent: info.parentID, source: "startup" })
      if (type === "session.deleted") on.chats.delete(info.id)
      if (type === "message.updated" && !info.summary)
        on.counted(info.sessionID, info.tokens?.total, windows.get(info.modelID))
      if (type === "session.compacted") on.compacted(sessionID)
      if (type === "session.idle") on.stopped(sessionID)
    },
  }
}

// As OpenCode matches a rule: "git log *" also fits "git log".
const fits = (pattern, text) => {
  const source = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".").replaceAll("*", ".*")
  return new RegExp(`^${source.replace(/ \.\*$/, "( .*)?")}$`, "s").test(text)
}

// Our rules stand in only for the user's rule to ask about every command.
const isAllowed = (command, rules) => {
  const users = rules.findLast(({ action, resource }) => fits(action, "shell") && fits(resource, command))
  if (users?.resource !== "*" || users.effect !== "ask") return users?.effect === "allow"
  return Object.entries(RULES).findLast(([pattern]) => fits(pattern, command))?.[1] === "allow"
}

// OpenCode 2.
const setup = async (ctx) => {
  const on = follow(ctx.location.directory)
  const session = (sessionID) => ctx.session.get({ sessionID }).catch(() => undefined)
  const meet = async (id) => {
    if (on.chats.has(id)) return
    const parent = (await session(id))?.parentID
    on.chat(id).parent = parent
  }

  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    await meet(sessionID)
    await on.prompted(sessionID, prompt.text)
  })
  await ctx.session.hook("context", async ({ sessionID, model, system }) => {
    await meet(sessionID)
    const models = (await ctx.model.list().catch(() => undefined))?.data
    const used = models?.find(({ id, providerID }) => id === model.id && providerID === model.providerID)
    on.chat(sessionID).window = used?.limit?.context
    system.push(...(await on.system(sessionID)).map((text) => ({ type: "text", text })))
  })
  await ctx.session.hook("compaction", async ({ sessionID }) => {
    await meet(sessionID)
    await on.compacting(sessionID)
    on.compacted(sessionID) // Its event may come after the next request.
  })
  await ctx.tool.hook("execute.before", (use) => on.guard(use.sessionID, use.tool, use.input))
  await ctx.tool.hook("execute.after", async (use) => {
    const text = use.status === "completed" && (await on.usedTool(use.sessionID, use.tool, use.input))
    if (!text) return
    const { content = [] } = use.result
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content
    use.result = { ...use.result, content: [...parts, { type: "text", text }] }
  })
  await ctx.permission.hook("evaluate", async (asked) => {
    if (asked.action !== "shell" || asked.effect !== "ask") return
    if (!asked.resources.some((command) => command.startsWith("git alltoone "))) return
    const agent = (await ctx.agent.list().catch(() => undefined))?.data.find(({ id }) => id === asked.agent)
    const rules = [...(agent?.permissions ?? []), ...((await session(asked.sessionID))?.permissions ?? [])]
    if (asked.resources.every((command) => isAllowed(command, rules))) asked.effect = "allow"
  })

  const closing = new AbortController()
  const listen = async () => {
    for await (const { type, data } of ctx.event.subscribe({ signal: closing.signal })) {
      const id = data?.sessionID
      if (!on.chats.has(id)) continue
      if (type === "session.step.ended") {
        const { input = 0, output = 0, reasoning = 0, cache } = data.tokens ?? {}
        on.counted(id, input + output + reasoning + (cache?.read ?? 0) + (cache?.write ?? 0), on.chat(id).window)
      }
      if (type === "session.execution.succeeded") on.stopped(id)
      if (type === "session.deleted") on.chats.delete(id)
    }
  }
  listen().catch(() => {})
  return async () => {
    closing.abort()
    await on.close()
  }
}

export default { id: "alltoone", server, setup }
