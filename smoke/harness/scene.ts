// What most goal scenarios need: a DSH, one model that gives each conversation its own script, and projects to work in.
import { existsSync } from 'node:fs'
import { mkdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { type BootOptions, bootWeb, type Dsh } from './boot.ts'
import { type Home, type HomeOptions, makeHome } from './home.ts'
import type { Host } from './hosts.ts'
import { type ModelRequest, type Script, startModel } from './model.ts'
import { loopxTerminal, makeProject, workLog } from './project.ts'
import { waitFor } from './wait.ts'

export interface SceneOptions extends BootOptions {
  home?: HomeOptions
  /** Runs before the first boot. */
  prepare?(home: Home): Promise<void>
}

export type Scene = Awaited<ReturnType<typeof openScene>>
export type Chat = Awaited<ReturnType<Scene['chat']>>

/** Whether a log event is a message that this plugin put in the conversation. */
export function isPluginMessage({ type, data }: { type: string; data: { source?: object } }): boolean {
  return type === 'user/message' && JSON.stringify(data.source).includes('dsh-loopx-plugin')
}

/** Whether it is one that starts an automatic turn, as opposed to a notice that joins a turn. */
export function isAutomaticMessage(event: { type: string; data: { source?: { summary?: string } } }): boolean {
  return isPluginMessage(event) && ['LoopX turn', 'Auto-resume'].includes(event.data.source?.summary ?? '')
}

/** The journal's codes. Reading them does not wake the conversation, as a command would. */
export async function journalCodes(home: Home, sessionId: string): Promise<string[]> {
  const file = join(home.dshHome, 'loopx-plugin', 'journal', `${sessionId}.json`)
  if (!existsSync(file)) return []
  const { entries } = JSON.parse(await readFile(file, 'utf8'))
  return entries.map(({ code }: { code: string }) => code)
}

export async function openScene(host: Host, options: SceneOptions = {}) {
  const scripts = new Map<string, Script>()
  let projects = 0
  // DSH tells the model its working folder, and each conversation here has its own.
  const model = await startModel((request) => {
    const seen = [request.system, ...request.messages.map(({ text }) => text)].join('\n')
    const script = [...scripts].find(([folder]) => seen.includes(folder))?.[1]
    if (!script) throw new Error('a request from no known conversation')
    return script(request)
  })
  const home = await makeHome(host, options.home)
  home.cleanups.push(model.close)
  await options.prepare?.(home)
  const boot = { providerRetries: 0, ...options, model }

  const scene = {
    home,
    model,
    boot,
    /** Replaced by `restart`. */
    dsh: await bootWeb(home, boot),
    close: home.remove,

    async restart(changes?: BootOptions): Promise<Dsh> {
      scene.dsh = await scene.dsh.restart(changes)
      return scene.dsh
    },

    /** Answers every conversation that works in a goal's copy of a repository. */
    answerCopies(script: Script): void {
      scripts.set('/loopx-plugin/copies/', script)
    },

    /** A new conversation in a new project folder, or in the `subfolder` of one. */
    async chat(script: Script, { agentPreset, subfolder = '' }: { agentPreset?: string; subfolder?: string } = {}) {
      projects += 1
      const project = join(home.root, `project-${projects}-dir`)
      const cwd = join(await makeProject(project), subfolder)
      await mkdir(cwd, { recursive: true })
      const requests: ModelRequest[] = []
      scripts.set(`/${basename(project)}`, (request) => {
        requests.push(request)
        return chat.script(request)
      })
      const id = await scene.dsh.createSession(cwd, { agentPreset })
      const chat = {
        id,
        cwd,
        /** Assign to it to change how later requests are answered. */
        script,
        requests,
        loopx: loopxTerminal({ launcher: home.launcher, env: home.env, cwd }),
        workLog: () => workLog(cwd),
        type: (text: string) => scene.dsh.prompt(id, text),
        /** Runs a slash command, and resolves with its text. */
        command: async (line: string): Promise<string> => (await scene.dsh.command(id, line))?.text ?? '',
        status: (): Promise<string> => chat.command('/loopx-status'),
        /** Waits until /loopx-status gives `code`, also where the journal has it already, and resolves with that text. */
        rests: (code: string): Promise<string> =>
          waitFor(() => chat.status().then((text) => (text.includes(`[${code}]`) ? text : '')), { what: code }),
        events: () => scene.dsh.events(id),

        async startGoal(task = 'Do the steps'): Promise<void> {
          await scene.dsh.waitForSkill(id)
          await chat.type(`/loopx ${task}`)
        },
        /** The texts of the automatic turns, oldest first. */
        async automatic(): Promise<string[]> {
          return (await chat.events()).filter(isAutomaticMessage).map(({ data }) => data.content[0].text)
        },
        codes: () => journalCodes(home, id),
        /** Waits until `code` is the journal's latest entry. */
        async reaches(code: string, timeoutMs = 240_000): Promise<void> {
          await waitFor(async () => (await chat.codes()).at(-1) === code, { timeoutMs }).catch(async (cause) => {
            const said = requests.at(-1)?.messages.at(-1)?.text.slice(0, 1500)
            throw new Error(`Never ${code}: ${await chat.codes()}\n${said}\n${scene.dsh.output()}`, { cause })
          })
        },
      }
      return chat
    },
  }
  return scene
}
