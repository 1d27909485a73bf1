//! The first line of the output of `benchmark overhead` and `benchmark extrinsic`.

use weighbridge_workflows::blocks::ChainInfo;

pub fn format_chain_info(ChainInfo { spec_name, para_id, scheme }: &ChainInfo) -> String {
    let parachain = para_id.map(|id| format!(", parachain {id}")).unwrap_or_default();
    format!("{}{parachain}, {scheme:?} signatures", spec_name.escape_debug())
}
