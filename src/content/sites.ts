/** What general rules cannot work out. On all of these, alt="" on a large picture means "nobody wrote any". */
export interface Site {
  name: string;
  hosts?: RegExp;
  /** Identifies the software on any host. */
  marker?: string;
  /** Around or on a picture that is not content. */
  ignored?: string;
  /** Around a picture behind a content warning. */
  warning?: string;
  /** A control whose label is an action, in whatever language. */
  action?: string;
}

export const SITES: Site[] = [
  { name: "Mastodon", marker: "#mastodon", ignored: ".account__avatar, .account__header__image, .status-card" },
  { name: "Bluesky", hosts: /^(bsky\.app|deer\.social)$/, ignored: '[data-testid="userBannerImage"]' },
  { name: "Pixelfed", hosts: /^pixelfed\./, marker: 'meta[property="og:site_name"][content="pixelfed" i]' },
  {
    name: "Lemmy",
    hosts: /^lemmy\./,
    marker: ".lemmy-site, img.pictrs-image",
    ignored: ".img-icon, .banner",
    warning: ".img-blur-thumb",
    action: "button.thumbnail",
  },
  { name: "Misskey", hosts: /^misskey\./, marker: '#misskey_app, meta[name="application-name"][content="Misskey"]' },
  { name: "X", hosts: /(^|\.)(x|twitter)\.com$/, ignored: 'a[href$="/header_photo"], [data-testid^="card."]' },
  { name: "Facebook", hosts: /(^|\.)(facebook|messenger)\.com$/ },
  { name: "Instagram", hosts: /(^|\.)instagram\.com$/, ignored: '[alt*="highlight story picture"]' },
  { name: "Threads", hosts: /(^|\.)threads\.(com|net)$/ },
  { name: "LinkedIn", hosts: /(^|\.)linkedin\.com$/ },
  {
    name: "Reddit",
    hosts: /(^|\.)reddit\.com$/,
    ignored: ".post-background-image-filter",
    warning: '[slot="blurred"]',
  },
  { name: "Tumblr", hosts: /(^|\.)tumblr\.com$/ },
  { name: "Discord", hosts: /(^|\.)discord\.com$/, ignored: '[data-type="sticker"]' },
  { name: "WhatsApp", hosts: /^web\.whatsapp\.com$/, action: '[role="row"] [role="button"]' },
  { name: "Slack", hosts: /(^|\.)slack\.com$/ },
];
