import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { seededRandom } from '../analysis/stats/random.js';

const RUNS = 10;
const APPS =
  'chrome gimp libreoffice_calc libreoffice_impress libreoffice_writer multi_apps os thunderbird vlc vs_code';
const WORDS = `the menu is open now so I need to click settings button dialog shows a list of files next select column
  header then press save toolbar on left right top bottom panel window sheet slide image layer export format option
  was not applied try again scroll down find search field type name confirm task complete previous step did
  现在 需要 点击 菜单 设置 按钮 已经 打开 页面 下一步 选择 文件 保存 表格 输入 确认 左侧 窗口 找到 完成`.split(/\s+/);
const KEYS = ["hotkey('ctrl', 's')", "hotkey('ctrl', 'a')", "hotkey('ctrl', 'z')", "press('enter')", "press('tab')"];

/** Draws scripted text and actions in about the mix that real GUI runs have. */
class Script {
  constructor(readonly random: () => number) {}

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  pick(items: readonly string[]): string {
    return items[this.below(items.length)] ?? '';
  }

  words(length: number): string {
    return Array.from({ length }, () => (this.random() < 0.05 ? this.below(1e5).toString(36) : this.pick(WORDS))).join(
      ' ',
    );
  }

  action(): string {
    const point = `${(this.below(1000) * 1.92).toFixed(2)}, ${(this.below(1000) * 1.08).toFixed(2)}`;
    const draw = this.random();
    if (draw < 0.58) return `pyautogui.click(${point}, button='left')`;
    if (draw < 0.62) return `pyautogui.doubleClick(${point})`;
    if (draw < 0.74) return `pyautogui.${this.pick(KEYS)}`;
    if (draw < 0.8) return `pyautogui.scroll(${this.below(11) - 5}, x=${this.below(1920)}, y=${this.below(1080)})`;
    if (draw < 0.83) return 'WAIT';
    if (draw < 0.86)
      return `pyautogui.moveTo(${point})\npyautogui.dragTo(${this.below(1920)}, ${this.below(1080)}, duration=1.0)`;
    if (draw < 0.88)
      return `import time\n# ${this.words(6)}\nx, y = ${point}\nfor _ in range(2):\n    pyautogui.click(x, y)\n    time.sleep(0.5)`;
    const text = draw < 0.9 ? `ls -la ~/Documents/${this.below(1e4)} | head` : this.words(1 + this.below(6));
    return `import pyperclip\npyperclip.copy('${text}')\npyautogui.hotkey('ctrl', 'v')\ntime.sleep(0.5)`;
  }
}

export function writeEpisode(folder: string, seed: number): void {
  const script = new Script(seededRandom(seed));
  const steps = script.random() < 0.15 ? 100 : 2 + script.below(39);
  let action = '';
  const lines = Array.from({ length: steps }, (_, index) => {
    const done = index === steps - 1 && steps < 100;
    if (done) action = 'DONE';
    else if (action === '' || script.random() > 0.15) action = script.action();
    const stamp = new Date(1.75e12 + seed * 1e6 + index * 7e3)
      .toISOString()
      .replace(/[-:]|\..*/g, '')
      .replace('T', '@');
    const response = script.words(15 + script.below(55));
    return JSON.stringify({
      step_num: index + 1,
      action_timestamp: stamp,
      action,
      response,
      reward: 0,
      done,
      info: {},
      screenshot_file: `step_${index + 1}_${stamp}.png`,
    });
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'traj.jsonl'), `${lines.join('\n')}\n`);
  const passes = steps < 100 && script.random() < 0.45;
  writeFileSync(join(folder, 'result.txt'), `${script.random() < 0.02 ? script.random() : Number(passes)}\n`);
}

export const runFolder = (root: string, run: number): string =>
  join(root, 'results', 'pyautogui', 'screenshot', `scripted-${run}`);

const LOG_FILES = ['traj.jsonl', 'result.txt'];

/** Gives each episode the steps and the score of one that is drawn from the OSWorld logs under `corpus`. */
function drawFrom(corpus: string): typeof writeEpisode {
  const folders = readdirSync(corpus, { recursive: true, encoding: 'utf8' })
    .filter((file) => basename(file) === 'traj.jsonl')
    .map((file) => join(corpus, dirname(file)))
    .filter((folder) => LOG_FILES.every((name) => existsSync(join(folder, name))))
    .sort();
  if (folders.length === 0) throw new Error(`${corpus} has no folder with ${LOG_FILES.join(' and ')}`);
  const script = new Script(seededRandom(2));
  return (folder) => {
    const drawn = script.pick(folders);
    mkdirSync(folder, { recursive: true });
    for (const name of LOG_FILES) copyFileSync(join(drawn, name), join(folder, name));
  };
}

/**
 * Ten runs in OSWorld's layout, with their catalogue. Their steps are scripted, or with `corpus` real ones. A folder
 * that is complete is kept.
 */
export function generate(root: string, episodes: number, corpus?: string): void {
  const complete = join(root, 'complete');
  if (existsSync(complete)) return;
  const write = corpus === undefined ? writeEpisode : drawFrom(corpus);
  rmSync(root, { recursive: true, force: true });
  const script = new Script(seededRandom(1));
  for (let task = 0; task < episodes / RUNS; task++) {
    const [id, app] = [`task-${task}`, script.pick(APPS.split(' '))];
    const examples = join(root, 'evaluation_examples', 'examples', app);
    mkdirSync(examples, { recursive: true });
    const config = {
      id,
      snapshot: app,
      instruction: script.words(30),
      related_apps: [app],
      evaluator: { func: 'check' },
    };
    writeFileSync(join(examples, `${id}.json`), JSON.stringify(config));
    for (let run = 0; run < RUNS; run++) write(join(runFolder(root, run), app, id), task * RUNS + run + 2);
  }
  writeFileSync(complete, '');
}
