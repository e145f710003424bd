// promptfoo posts an event even when telemetry is off. Nothing in these tests needs the network.
globalThis.fetch = async (url) => {
  throw new Error(`The tests make no requests: ${url}`);
};
