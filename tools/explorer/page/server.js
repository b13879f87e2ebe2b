// Asks the engine for things. tools/explorer/reply.hpp has the format of its replies.

/** @typedef {Record<string, string>} View A scene's keys. Coordinates stay text here. */
/** @typedef {(message: any, bytes: Uint8Array) => void} Listener */

const LENGTHS_BYTES = 8;

/**
 * @param {ReadableStream<Uint8Array>} stream
 * @returns {AsyncGenerator<[any, Uint8Array]>}
 */
async function* messagesOf(stream) {
  const reader = stream.getReader();
  let rest = new Uint8Array();
  /** @param {number} count */
  const take = async (count) => {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      if (rest.length === 0) {
        const { value } = await reader.read();
        if (!value) throw new Error("hadal explore has stopped");
        rest = value;
      }
      const part = rest.subarray(0, count - filled);
      bytes.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
    return bytes;
  };
  for (;;) {
    const lengths = new DataView((await take(LENGTHS_BYTES)).buffer);
    const text = new TextDecoder().decode(await take(lengths.getUint32(0, true)));
    yield [JSON.parse(text), await take(lengths.getUint32(4, true))];
  }
}

/**
 * Resolves to the result. The listener gets every message before that.
 * @param {string} action
 * @param {object | Blob} request
 * @param {Listener} [listener]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(action, request, listener, signal) {
  const serial = performance.timeOrigin + performance.now();
  const body = request instanceof Blob ? new Blob([request]) : JSON.stringify({ ...request, serial });
  const response = await fetch(action, { method: "POST", body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("hadal explore cannot be reached; is it still running?");
  });
  if (!response.ok || !response.body) throw new Error(await response.text());
  for await (const [message, bytes] of messagesOf(response.body)) {
    if (signal?.aborted) throw new DOMException("", "AbortError");
    if ("error" in message) throw new Error(message.error);
    if ("done" in message) return message.done;
    listener?.(message, bytes);
  }
}
