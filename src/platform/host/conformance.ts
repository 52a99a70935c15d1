// Never imported. `tsc` fails here when types.ts says something of DSH that DSH's own declarations do not.
import type { Context as DshContext, Events } from '@deepseek-ai/cordis'
import type { Agent as DshAgent } from '@deepseek-ai/dsh-agent'
import type { SessionEvent as DshEvent, Session as DshSession, UserMessage } from '@deepseek-ai/dsh-session'
import type { Agent, Context, Message, Session, SessionEvent } from './types.ts'

type Fits<From extends To, To> = From
type Payload<Name extends keyof Events> = Parameters<Events[Name]>

/** A package that is not installed turns its types into `any`, which fits everything. */
type Known<T> = 0 extends 1 & T ? false : true

export type Installed = Fits<
  Known<DshAgent['session']> | Known<DshSession['id']> | Known<UserMessage['id']> | Known<UserMessage['source']>,
  true
>

/** What DSH gives us. */
export type Received = [
  Fits<DshContext, Context>,
  Fits<DshAgent, Agent>,
  Fits<DshSession, Session>,
  Fits<DshEvent, SessionEvent>,
  Fits<UserMessage, Message>,
  Fits<Payload<'session/event'>, [Session, SessionEvent]>,
  Fits<Payload<'agent/created' | 'agent/session-start' | 'agent/disposed' | 'agent/status'>, [{ agent: Agent }]>,
  Fits<Payload<'agent/inbox/claimed'>, [{ agent: Agent; message: Message }]>,
  Fits<Payload<'agent/pre-step'>[0], { agent: Agent; messages: readonly Message[]; signal: AbortSignal }>,
]

/** DSH brands its ids, and each plugin may add kinds of block and source, so those are plain strings here. */
interface AcceptedMessage extends Omit<UserMessage, 'id' | 'content' | 'source'> {
  id: string
  content: readonly Record<keyof UserMessage['content'][number], string>[]
  source: Record<keyof UserMessage['source'], string>
}

/** What we give DSH. TypeScript compares a method's parameters both ways, so `Received` does not prove these. */
export type Handed = [
  Fits<Message, AcceptedMessage>,
  Fits<Parameters<Agent['cancel']>, Parameters<DshAgent['cancel']>>,
  Fits<Parameters<Agent['runMaintenance']>, Parameters<DshAgent['runMaintenance']>>,
  Fits<Parameters<Context['effect']>, Parameters<DshContext['effect']>>,
]

/** An optional field fits even when DSH has none of that name. Those left out belong to newer hosts. */
export type Named = [
  Fits<keyof Session['header'], keyof DshSession['header']>,
  Fits<Exclude<keyof Session, 'snapshotEvents' | 'ownEvents'>, keyof DshSession>,
]
