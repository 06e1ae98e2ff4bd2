// The library's classes in Node. Each does in one call what takes several through the framework's.
// `in_node.py` declares their signatures to jsii.
const framework = require(require("./package.json").engine);

exports.Resource = class TerraformResource extends framework.TerraformResource {
  constructor(scope, id, terraformResourceType, logicalId) {
    super(scope, id, { terraformResourceType });
    if (logicalId) this.overrideLogicalId(logicalId);
  }
};

exports.Overrides = class Overrides {
  static add(element, paths, values) {
    // Not `element.addOverride`, which a Python subclass may have replaced.
    const { addOverride } = framework.TerraformElement.prototype;
    paths.forEach((path, index) => addOverride.call(element, path, values[index]));
  }
};
