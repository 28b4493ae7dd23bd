/** The package's version. It is not read from package.json, which a host's bundler leaves behind. */
export const VERSION = '0.3.0';
