// This host has no command hooks, so this plugin makes the same calls that other hosts make.
import { spawn } from "node:child_process"
import { homedir } from "node:os"

// What the agent is to be told. Resolves to "" whatever goes wrong, as on a machine without the tool.
const callHook = (event, fields) =>
  new Promise((resolve) => {
    // Not in the project, since Windows would look for git there first.
    const options = { cwd: homedir(), timeout: 30000, windowsHide: true, stdio: ["pipe", "pipe", "ignore"] }
    // A host that is closing kills its group of processes. On Windows a detached one would open a console.
    options.detached = process.platform !== "win32"
    const child = spawn("git", ["alltoone", "agent-hook", "HOST", event], options)
    let stdout = ""
    const finish = () => {
      try {
        resolve(JSON.parse(stdout).additionalContext ?? "")
      } catch {
        resolve("")
      }
    }
    child.on("error", finish).on("close", finish)
    child.on("exit", (_, signal) => signal && finish()) // It timed out, and its own child may hold the pipe.
    child.stdout.on("data", (part) => (stdout += part))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(fields))
  }).catch(() => "")
