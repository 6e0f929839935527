//! Any directed graph with data on its nodes and edges, for other tools to read.
//!
//! Each node and each edge is written on its own, so a large graph can be written by many workers.

use super::text::{put, quoted, xml};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkFormat {
    /// Graphviz shows the field `label`, and carries the others along.
    Dot,
    GraphMl,
    /// NetworkX's node-link form.
    Json,
}

impl NetworkFormat {
    pub fn from_path(path: &Path) -> Option<Self> {
        match super::Format::from_path(path).ok()? {
            super::Format::Dot => Some(Self::Dot),
            super::Format::GraphMl => Some(Self::GraphMl),
            super::Format::Json => Some(Self::Json),
            _ => None,
        }
    }
}

/// The names of the data on each node, or on each edge.
#[derive(Clone, Copy, Default)]
pub struct Fields<'a> {
    pub texts: &'a [&'a str],
    pub numbers: &'a [&'a str],
}

/// Values for [`Fields`], in the same order.
pub type Values<'a> = (&'a [&'a str], &'a [u64]);

pub struct Network<'a> {
    pub format: NetworkFormat,
    pub node_fields: Fields<'a>,
    pub edge_fields: Fields<'a>,
}

impl Network<'_> {
    pub fn node(&self, out: &mut String, id: usize, values: Values) {
        let data = self.data("node", self.node_fields, values);
        match self.format {
            NetworkFormat::Dot => put!(out, "n{id} [{data}];"),
            NetworkFormat::GraphMl => put!(out, r#"<node id="n{id}">{data}</node>"#),
            NetworkFormat::Json => put!(out, r#"{{"id":{id}{data}}},"#),
        }
    }

    pub fn edge(&self, out: &mut String, from: usize, to: usize, values: Values) {
        let data = self.data("edge", self.edge_fields, values);
        match self.format {
            NetworkFormat::Dot => put!(out, "n{from} -> n{to} [{data}];"),
            NetworkFormat::GraphMl => put!(out, r#"<edge source="n{from}" target="n{to}">{data}</edge>"#),
            NetworkFormat::Json => put!(out, r#"{{"source":{from},"target":{to}{data}}},"#),
        }
    }

    /// Makes the file from the texts that [`Self::node`] and [`Self::edge`] have filled.
    pub fn finish(&self, nodes: &[String], edges: &[String]) -> String {
        let (mut out, between, end) = match self.format {
            NetworkFormat::Dot => (DOT_OPENING.into(), "", "}\n"),
            NetworkFormat::GraphMl => (self.graphml_opening(), "", "</graph>\n</graphml>\n"),
            NetworkFormat::Json => (JSON_OPENING.into(), "\n],\"edges\":[\n", "\n]}\n"),
        };
        for (items, after) in [(nodes, between), (edges, end)] {
            out.extend(items.iter().map(String::as_str));
            // The last item of a JSON list takes no comma.
            out.truncate(out.strip_suffix(",\n").unwrap_or(&out).len());
            out += after;
        }
        out
    }

    fn data(&self, owner: &str, fields: Fields, (texts, numbers): Values) -> String {
        let texts = texts.iter().map(|&text| match self.format {
            NetworkFormat::Dot => format!("\"{}\"", quoted(text)),
            NetworkFormat::GraphMl => xml(text),
            NetworkFormat::Json => serde_json::Value::from(text).to_string(),
        });
        let pairs = fields
            .texts
            .iter()
            .zip(texts)
            .chain(fields.numbers.iter().zip(numbers.iter().map(u64::to_string)));
        let spell = |(name, value)| match self.format {
            NetworkFormat::Dot => format!("{name}={value} "),
            NetworkFormat::GraphMl => format!(r#"<data key="{owner}_{name}">{value}</data>"#),
            NetworkFormat::Json => format!(r#","{name}":{value}"#),
        };
        pairs.map(spell).collect()
    }

    fn graphml_opening(&self) -> String {
        let mut out = String::new();
        put!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
        put!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#);
        for (owner, fields) in [("node", self.node_fields), ("edge", self.edge_fields)] {
            for (names, kind) in [(fields.texts, "string"), (fields.numbers, "long")] {
                for name in names {
                    put!(
                        out,
                        r#"<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
                    );
                }
            }
        }
        out + "<graph edgedefault=\"directed\">\n"
    }
}

const DOT_OPENING: &str = "digraph network {\nrankdir=LR;\n\
    node [shape=box style=rounded fontname=Helvetica fontsize=11];\nedge [fontname=Helvetica fontsize=9];\n";
const JSON_OPENING: &str = "{\"directed\":true,\"multigraph\":false,\"graph\":{},\"nodes\":[\n";
