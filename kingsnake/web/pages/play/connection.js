// Asks the server. If it goes away, what was unanswered is asked again when it is back.
import { announce } from "./messages.js";

const RETRY_MILLISECONDS = 1000, REFUSED = 4000;
const waiting = new Map();
let socket, outage, lastId = 0;

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function receive({ id, news, result, error }) {
  const request = waiting.get(id);
  if (!request) return;
  if (news) return request.onNews?.(news);
  waiting.delete(id);
  if (error === undefined) request.resolve(result);
  else request.reject(new Error(error));
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    outage?.remove();
    for (const { message } of waiting.values()) send(message);
  };
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code, reason }) => {
    if (!outage?.isConnected) outage = announce(code === REFUSED ? reason : "The server is not running. Start kingsnake play again, and this page will carry on.");
    setTimeout(connect, RETRY_MILLISECONDS);
  };
}

/** `onNews` hears what comes before the result. The `signal` cancels it, and stops its search. */
export function ask(name, given = {}, { signal, onNews } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const id = ++lastId, message = { id, ask: name, with: given };
    waiting.set(id, { message, resolve, reject, onNews });
    send(message);
    signal?.addEventListener("abort", () => {
      if (waiting.delete(id)) send({ cancel: id });
      reject(signal.reason);
    });
  });
}

/** A text or a file of PGN. Gives its `source` and its number of `games`. */
export async function upload(body) {
  const response = await fetch("/upload", { method: "POST", body }).catch(() => {
    throw new Error("That could not be sent. Is kingsnake play still running?");
  });
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

connect();
addEventListener("pagehide", () => socket.close());
