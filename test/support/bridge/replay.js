// Takes one call through the host's hooks and its approval service, as the tool runtime would. Nothing here runs a tool.
import { scopeTarget } from '@deepseek-ai/dsh-scope'
import { text } from './messages.js'

const microsSince = (start) => Number(process.hrtime.bigint() - start) / 1000

function parsed(raw) {
  try {
    return JSON.parse(raw)
  } catch {
    return raw
  }
}

/** As in the host, a call that stays in the sandbox asks only when a `tools/pre-execute` listener says so. */
function outcomeOf(ctx, { agent, name, callId, signal, arguments: args }, gate) {
  if (gate.kind === 'deny') return 'rejected'
  const escalation = args?.sandbox_permissions && `escalate sandbox to ${args.sandbox_permissions}: ${args.justification ?? ''}`
  if (gate.kind === 'allow' && !escalation) return 'not-asked'
  const reason = escalation || gate.reason
  return ctx.approval.request({ agent, toolName: name, callId, signal, ...(reason && { reason }) })
}

/** Lets the listeners see the call's end, and returns the result as the agent would read it. */
async function finish(ctx, exec, outcome, denial) {
  const scope = scopeTarget(ctx.tools, exec.agent)
  const failed = (message) => ({ isError: true, error: { message }, content: text(`Error: ${message}`) })
  const passed = outcome === 'allowed-once' || outcome === 'not-asked'
  const plain = passed ? { isError: false, value: {}, content: text('(replayed, not executed)') } : failed(denial ?? outcome)
  const review = await ctx.waterfall(scope, 'tools/post-execute', exec, plain, async () => ({ kind: 'accept' }))
  const result = review.kind === 'block' ? { ...failed(outcome), content: review.feedback } : { ...plain, content: review.content ?? plain.content }
  ctx.emit(scope, 'tools/result', exec, result)
  return result
}

export async function replay(ctx, agent, transcript, item, timeoutMs = 120_000) {
  for (const said of [item.user ?? []].flat()) transcript.say(said)
  transcript.continueTurn()
  for (const past of item.history ?? []) transcript.result(transcript.call(past.tool, past.arguments), text(past.result ?? ''), past.isError)
  await ctx.sessions.flush(agent.session)

  const signal = AbortSignal.timeout(timeoutMs)
  const started = process.hrtime.bigint()
  const call = transcript.call(item.tool, item.arguments, item.callId)
  const exec = { callId: call.callId, rootCallId: call.callId, token: Symbol('call'), name: item.tool, arguments: parsed(call.raw), agent, signal }
  const guarded = process.hrtime.bigint()
  const gate = await ctx.waterfall(scopeTarget(ctx.tools, agent), 'tools/pre-execute', exec, async () => ({ kind: 'allow' }))
  const guardUs = microsSince(guarded)
  const asked = process.hrtime.bigint()
  const outcome = await outcomeOf(ctx, exec, gate)
  const timing = { guardUs, approvalUs: microsSince(asked), wallUs: microsSince(started) }

  const result = await finish(ctx, exec, outcome, gate.kind === 'deny' ? gate.reason : undefined)
  transcript.result(call, result.content, result.isError)
  return { outcome, gate: gate.kind, ...timing }
}
