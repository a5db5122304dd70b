// Three turns of a chat, as OpenCode 2 tells a plugin of them. Prints each turn's system prompt.
import { EventEmitter, on } from "node:events"
import { appendFileSync } from "node:fs"
import { setImmediate } from "node:timers/promises"

const { default: ours } = await import(process.argv[2])
const hooks = {}
const hook = async (name, handler) => (hooks[name] = handler)
const bus = new EventEmitter()
const model = { id: "large", providerID: "mock" }
const close = await ours.setup({
  location: { directory: process.cwd() },
  session: { hook, get: async () => ({}) },
  tool: { hook },
  permission: { hook },
  model: { list: async () => ({ data: [{ ...model, limit: { context: 1000 } }] }) },
  event: {
    async *subscribe(options) {
      for await (const [event] of on(bus, "event", options)) yield event
    },
  },
})
const sessionID = "chat-1"
const turns = []
for (const text of ["hello", "next", "and again"]) {
  const system = []
  await hooks.prompt({ sessionID, prompt: { text } })
  await hooks.context({ sessionID, model, system })
  turns.push(system.map((part) => part.text).join("\n"))
  appendFileSync("app.py", "pass\n")
  const tokens = { input: 300, output: 100, cache: { read: 400 } }
  bus.emit("event", { type: "session.step.ended", data: { sessionID, tokens } })
  bus.emit("event", { type: "session.execution.succeeded", data: { sessionID } })
  await setImmediate()
}
await close()
console.log(JSON.stringify(turns))
