/** The library exports a promise, which `import()` would mistake for its own in a bundle. */
module.exports = () => require('jq-web');
