// The texts that go with a tarball.
import { stringify } from 'yaml'
import { asSemver, DSH_RELEASES } from '../../smoke/matrix/cells.ts'
import { LOOPX_REQUIREMENT } from '../../src/platform/runtime/versions.ts'

export interface Release {
  version: string
  /** `owner/name` on GitHub. */
  repo: string
  file: string
  sha256: string
  commit: string
}

export const assetUrl = ({ repo, version, file }: Release): string =>
  `https://github.com/${repo}/releases/download/v${version}/${file}`

export function releaseNotes(release: Release): string {
  const { version, file, sha256, commit } = release
  const hosts = DSH_RELEASES.map(asSemver)
  const install = `\`\`\`sh\ndsh plugin --profile web add ${assetUrl(release)}\n\`\`\``
  return `# dsh-loopx-plugin ${version}

## What changed

<!-- What a user will notice: added, changed, fixed. -->

## Upgrading

<!-- What a user must do, or "Nothing". -->

## Install

${install}

For DSH ${hosts.join(', ')} and \`${LOOPX_REQUIREMENT}\`. docs/compatibility.md says what was run.

## 更新内容

<!-- 用户能察觉的变化：新增、调整、修复。 -->

## 升级须知

<!-- 用户需要做什么；没有则写“无”。 -->

## 安装

${install}

适用于 DSH ${hosts.join('、')} 和 \`${LOOPX_REQUIREMENT}\`。实际运行过的组合见 docs/compatibility.md。

## SHA-256

\`\`\`
${sha256}  ${file}
\`\`\`

Commit / 提交: ${commit}
`
}

/** The one file that a pull request to awesome-dsh-plugin adds under data/plugins/. */
export function catalogueEntry(release: Release): { file: string; text: string } {
  const entry = {
    url: `https://github.com/${release.repo}`,
    name: release.repo,
    category: 'workflow',
    description: {
      en: 'Runs a LoopX goal unattended, resumes it after provider errors and restarts, and adds a GoalBar and memory.',
      zh: '无人值守地推进 LoopX 目标，在模型服务出错或重启后自动继续，并提供目标栏和记忆。',
    },
    tarball: assetUrl(release),
  }
  return { file: `${release.repo.replace('/', '__')}.yml`, text: stringify(entry, { lineWidth: 0 }) }
}
