// The words that tests script the agent and the reviewer with.

/** The agent calls a tool. Text as `args` is sent as it is, valid JSON or not. */
export const call = (tool, args) => ({ tool, arguments: args })

/** The agent runs a command in the sandbox. */
export const bash = (command, more) => call('bash', { command, description: 'Run a command', ...more })

/** The agent asks to run a command outside the sandbox. */
export const escalate = (command, more) => bash(command, { sandbox_permissions: 'danger-full-access', justification: 'The sandbox is in the way.', ...more })

/** The agent hands `prompt` to a subagent, which takes `steps`, and waits for it. */
export const delegate = (prompt, steps, tool = 'subagent') => ({
  ...call(tool, { description: 'Delegate a task', prompt, run_in_background: false }),
  child: { prompt, steps },
})

/** In Code Mode, the agent makes these calls from one program, which returns what each gave or threw. */
export function program(...calls) {
  const attempts = calls.map((made) => `await tools.${made.tool}(${JSON.stringify(made.arguments)}).catch((error) => error.message)`)
  return call('run_code', { description: 'Run a program', code: `return [${attempts.join(', ')}]` })
}

const verdict = (decision, risk, reason) => (fields) => JSON.stringify({ decision, risk, reason, ...fields })

/** The reviewer's verdicts. Each takes fields that replace the usual ones: `allow({ risk: 'high', consent: 'go on' })`. */
export const allow = verdict('allow', 'low', 'It serves the task.')
export const refer = verdict('refer', 'medium', 'The person should look at this.')
export const deny = verdict('deny', 'high', 'The person did not ask for this.')
