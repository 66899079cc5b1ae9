export const OUTPUT = { alias: 'o', type: 'string', requiresArg: true } as const;

export const FOLDER_OPTION = {
  output: { ...OUTPUT, demandOption: true, describe: 'The folder to write into. Files of your own there are safe' },
} as const;
