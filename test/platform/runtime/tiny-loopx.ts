// A wheel of a few hundred bytes that answers the installer's questions as LoopX does, for producing faults cheaply.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { execaSync } from 'execa'
import { systemPython } from '../../../scripts/toolchain.mjs'

const ENTRYPOINT = `
import json, pathlib, sys

def main():
    args = sys.argv[1:]
    reply = {"ok": WORKS}
    if args == ["--version"]:
        return print("loopx", VERSION)
    if "workflow-skills" in args:
        source = (pathlib.Path(__file__).parents[1] / "share/loopx/SKILL.md").read_text()
        skill = pathlib.Path(args[args.index("--skills-dir") + 1], "loopx", "SKILL.md")
        state = {"required_skill_ids": ["loopx"]}
        reply.update(schema_version="loopx_workflow_skill_install_v0")
        if "--install" in args:
            skill.parent.mkdir(parents=True, exist_ok=True)
            skill.write_text(source)
            reply.update(after={**state, "ready": True})
        else:
            reply.update(before=state, install_required=not skill.exists() or skill.read_text() != source)
    print(json.dumps(reply))
`

const ZIP = `
import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as wheel:
    for name, text in json.load(sys.stdin).items():
        wheel.writestr(name, text)
`

export function makeWheel(folder, name, version, files, metadata = []) {
  const info = `${name}-${version}.dist-info`
  const all = {
    ...files,
    [`${info}/METADATA`]: ['Metadata-Version: 2.1', `Name: ${name}`, `Version: ${version}`, ...metadata, ''].join('\n'),
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  }
  all[`${info}/RECORD`] = [...Object.keys(all), `${info}/RECORD`].map((file) => `${file},,\n`).join('')
  const path = join(folder, `${name}-${version}-py3-none-any.whl`)
  mkdirSync(folder, { recursive: true })
  execaSync(systemPython(), ['-IS', '-c', ZIP, path], { input: JSON.stringify(all) })
  return path
}

/** `code` runs at the start of every call. */
export function tinyLoopx(folder, version, { works = true, code = '', metadata = [], files = {} } = {}) {
  const own = {
    'loopx/__init__.py': code,
    'loopx/entrypoint.py': `VERSION = "${version}"\nWORKS = ${works ? 'True' : 'False'}\n${ENTRYPOINT}`,
    'loopx/helper.ts': '// No probe reads this.\n',
    [`loopx-${version}.data/data/share/loopx/SKILL.md`]: `---\nname: loopx\ndescription: Tiny ${version}\n---\nTiny skill.\n`,
  }
  return makeWheel(folder, 'loopx', version, { ...own, ...files }, [
    'Requires-Dist: pytest; extra == "test"',
    ...metadata,
  ])
}
