// A chat with a compaction, as DSH tells a plugin of it. Prints what the plugin adds to each step.
const { apply } = await import(process.argv[2])
const handlers = {}
const endings = []
apply({ on: (event, handler) => (handlers[event] = handler), effect: (make) => endings.push(make()) })
const agent = { session: { header: { id: "chat-1", cwd: process.cwd() } } }
const step = async (text) => {
  const messages = [{ source: { kind: "user" }, content: [{ type: "text", text }] }]
  const entered = await handlers["agent/pre-step"]({ agent, messages }, () => ({ kind: "enter", messages }))
  return entered.messages.slice(1).map(({ content }) => content[0].text).join("\n")
}
const steps = [await step("hello"), await step("continue")]
handlers["session/event"](agent.session, { type: "compaction/end", data: {} })
steps.push(await step("next"))
await Promise.all(endings.map((end) => end()))
console.log(JSON.stringify(steps))
