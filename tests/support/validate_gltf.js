// usage: node validate_gltf.js VALIDATOR_FOLDER FILE...   Prints each error that the Khronos validator finds.
const fs = require("fs");
const [validatorFolder, ...files] = process.argv.slice(2);
const validator = require(validatorFolder);

(async () => {
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    for (const issue of report.issues.messages.filter((each) => each.severity === 0).slice(0, 10)) {
      console.log(`${file} ${issue.pointer}: ${issue.code}`);
    }
  }
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
