import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';

/** A file's content, or the header of a link. */
export function makeTar(files) {
  const tar = pack();
  for (const [name, content] of Object.entries(files)) {
    if (content.linkname) tar.entry({ name, ...content });
    else tar.entry({ name }, content);
  }
  tar.finalize();
  return buffer(tar);
}
