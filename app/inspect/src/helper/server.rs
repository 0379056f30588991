//! The child process's side.

use std::io;
use std::sync::mpsc;

use spirv_tools::TargetEnv;
use spirv_tools::assembler::{Assembler, AssemblerOptions};
use spirv_tools::opt::Optimizer;
use spirv_tools::val::{Validator, ValidatorOptions};

use super::{Complaint, Processed, Recipe, Request, glslang, read_message, write_message};
use crate::guard;

/// Answers requests on standard input until it closes, even in the middle of one that hangs.
pub fn serve() -> io::Result<()> {
    let (sender, requests) = mpsc::channel::<Vec<u8>>();
    guard::compiler_thread("compilers").spawn(move || {
        let answer = |bytes: Vec<u8>| match postcard::from_bytes(&bytes).map_err(io::Error::other)? {
            Request::Compile(job) => {
                let mut spent = Vec::new();
                write_message(&mut io::stdout(), &glslang::compile(&job, &mut spent))
            }
            Request::Assemble(text) => write_message(&mut io::stdout(), &assemble(&text)),
            Request::Process(recipe, words) => write_message(&mut io::stdout(), &process(recipe, words)),
        };
        _ = guard::catch("the helper", || requests.into_iter().try_for_each(answer));
        std::process::exit(1);
    })?;
    loop {
        _ = sender.send(read_message(&mut io::stdin())?);
    }
}

fn environment(minor_version: u32) -> TargetEnv {
    use TargetEnv::*;
    let versions = [Universal_1_0, Universal_1_1, Universal_1_2, Universal_1_3, Universal_1_4, Universal_1_5];
    versions.get(minor_version as usize).copied().unwrap_or(Universal_1_6)
}

fn complaint(error: spirv_tools::Error) -> Complaint {
    match error.diagnostic {
        Some(diagnostic) => Complaint {
            message: format!("{}\n{}", diagnostic.message, diagnostic.notes).trim().to_owned(),
            index: diagnostic.index,
        },
        None => Complaint { message: error.to_string(), index: 0 },
    }
}

fn assemble(text: &str) -> Processed {
    let stated = text.split_once("; Version: 1.").and_then(|(_, rest)| rest.chars().next()?.to_digit(10));
    let assembler = spirv_tools::assembler::create(Some(environment(stated.unwrap_or(3))));
    let binary = assembler.assemble(text, AssemblerOptions { preserve_numeric_ids: true });
    binary.map(|binary| binary.as_words().to_vec()).map_err(complaint)
}

fn process(recipe: Recipe, words: Vec<u32>) -> Processed {
    let environment = Some(environment(words.get(1).map_or(0, |version| version >> 8 & 0xff)));
    // Which layouts are allowed depends on the application's device, which we do not know.
    let lenient =
        ValidatorOptions { before_legalization: true, skip_block_layout: true, ..Default::default() };
    let mut optimizer = spirv_tools::opt::create(environment);
    match recipe {
        Recipe::Validate => {
            return spirv_tools::val::create(environment)
                .validate(&words, Some(lenient))
                .map(|()| Vec::new())
                .map_err(complaint);
        }
        Recipe::Optimize => optimizer.register_performance_passes(),
        Recipe::Legalise => optimizer.register_hlsl_legalization_passes(),
    };
    let options = spirv_tools::opt::Options {
        validator_options: Some(lenient),
        max_id_bound: None,
        preserve_bindings: true,
        preserve_spec_constants: true,
    };
    let mut first_message = None;
    let mut note = |message: spirv_tools::error::Message| _ = first_message.get_or_insert(message.message);
    let optimized = optimizer.optimize(&words, &mut note, Some(options)).map_err(complaint);
    optimized
        .map(|binary| binary.as_words().to_vec())
        .map_err(|failure| Complaint { message: first_message.unwrap_or(failure.message), index: 0 })
}
