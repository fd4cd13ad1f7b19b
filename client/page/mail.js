// The player's mail account.

import { ask } from "./api.js";
import { complain, field, formDialog, input } from "./forms.js";
import { box, button, element, paragraph } from "./viewer/dom.js";

/** @param {Lobby} home @param {() => unknown} refresh */
export function mailCard({ mail }, refresh) {
  const about = mail
    ? `Turns are sent from, and fetched for, ${mail.address}.`
    : "With your account set up, one click sends a turn and one fetches the replies. Without it, you attach a file.";
  const forget =
    mail &&
    button("Turn mail off", () => ask("account", { what: "forget" }).then(refresh, complain));
  const setUp = button(mail ? "Change the account" : "Set up mail", () =>
    setUpMail(mail?.address ?? "", refresh),
  );
  return box(
    "card",
    element("h2", {}, "Mail"),
    paragraph(about, "quiet"),
    box("actions", setUp, forget),
  );
}

/** @param {string} present @param {() => unknown} refresh */
export function setUpMail(present, refresh) {
  const [address, password] = [
    input({ required: true, value: present, inputMode: "email" }),
    input({ type: "password", required: true }),
  ];
  const [smtp, imap, user] = [
    input({ placeholder: "smtp.example.org:465" }),
    input({ placeholder: "imap.example.org:993" }),
    input({ placeholder: "Your address" }),
  ];
  const advice = paragraph("", "quiet");
  const servers = element(
    "details",
    {},
    element("summary", {}, "Servers, if your provider is not a usual one"),
    box("pair", field("Outgoing server", smtp), field("Incoming server", imap)),
    field("Name to sign in with", user),
  );
  address.onchange = async () => {
    const known = await ask("mail-advice", { address: address.value }).catch(() => "");
    advice.textContent = known ?? "";
    servers.open ||= known === null;
  };
  const fields = [
    field("Your address", address),
    field(
      "Password",
      password,
      "It is never stored. pbem asks for it once each time it is started.",
    ),
    advice,
    servers,
  ];
  formDialog("Set up mail", fields, {
    "Test and save": () => {
      const typed = {
        address: address.value,
        password: password.value,
        smtp: smtp.value,
        imap: imap.value,
        user: user.value,
      };
      return ask("account", { what: "set-up", ...typed }).then(refresh);
    },
  });
}

/**
 * Does something that signs in, first asking for the password if nothing gives it.
 * @param {() => Promise<unknown>} action
 */
export async function withLogin(action) {
  const account = await ask("account", { what: "status" });
  if (account?.needsPassword) {
    const password = input({ type: "password", required: true });
    const shown = formDialog("Sign in", [field(`The password of ${account.address}`, password)], {
      "Sign in": async () => {
        await ask("account", { what: "sign-in", password: password.value });
        shown.returnValue = "signed in";
      },
    });
    await new Promise((resolve) => shown.addEventListener("close", resolve));
    if (!shown.returnValue) return;
  }
  await action();
}
