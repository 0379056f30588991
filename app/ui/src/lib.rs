use std::path::PathBuf;
pub struct Example {
    pub name: &'static str,
    pub source: &'static str,
}
pub struct Assets {
    pub text_font: &'static [u8],
    pub strong_font: &'static [u8],
    pub code_font: &'static [u8],
    pub icon_font: &'static [u8],
    pub examples: &'static [Example],
}
pub struct Launch {
    pub paths: Vec<PathBuf>,
    pub options: shaderscope_inspect::Options,
    pub entries: Vec<String>,
    pub scene: Option<PathBuf>,
    pub adapter: Option<String>,
}
pub fn open_window(_: Launch, _: Assets) -> Result<(), String> {
    Ok(())
}
