// Three turns of a chat, as OpenCode 1 tells a plugin of them. Prints each turn's system prompt.
import { appendFileSync } from "node:fs"

const { default: ours } = await import(process.argv[2])
const plugin = await ours.server({ directory: process.cwd() })
const sessionID = "chat-1"
const model = { id: "large", limit: { context: 1000 } }
const info = { sessionID, modelID: model.id, tokens: { total: 800 } }
const turns = []
for (const text of ["hello", "next", "and again"]) {
  const system = []
  await plugin["chat.message"]({ sessionID }, { parts: [{ type: "text", text }] })
  await plugin["experimental.chat.system.transform"]({ sessionID, model }, { system })
  turns.push(system.join("\n"))
  appendFileSync("app.py", "pass\n")
  await plugin.event({ event: { type: "message.updated", properties: { info } } })
  await plugin.event({ event: { type: "session.idle", properties: { sessionID } } })
}
console.log(JSON.stringify(turns))
