/**
 * Loading re2js would take a tenth of start-up, and most programs never need it. Only `require` is both late and
 * synchronous, and a bundler can follow it, which is why this one file is CommonJS.
 */
module.exports = () => require('re2js');
