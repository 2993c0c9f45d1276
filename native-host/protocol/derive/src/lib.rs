//! `#[data]` and `#[derive(VisitText)]`, for use within `tabhand-protocol`.

use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, parse_macro_input};

/// Gives a type the derives that all of a call's and a reply's data has, and those that are named.
#[proc_macro_attribute]
pub fn data(named: TokenStream, item: TokenStream) -> TokenStream {
    let shared = "Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, crate::VisitText";
    format!("#[derive({shared}, {named})]").parse().into_iter().chain([item]).collect()
}

/// Visits every field but those marked `#[verbatim]`.
#[proc_macro_derive(VisitText, attributes(verbatim))]
pub fn visit_text(input: TokenStream) -> TokenStream {
    let DeriveInput { ident: name, data, .. } = parse_macro_input!(input);
    let shapes = match data {
        Data::Struct(data) => vec![(None, data.fields)],
        Data::Enum(data) => data.variants.into_iter().map(|variant| (Some(variant.ident), variant.fields)).collect(),
        Data::Union(_) => return quote!(compile_error!("a union cannot be visited");).into(),
    };
    let arms = shapes.iter().map(|(variant, fields)| {
        let is_verbatim = |field: &syn::Field| field.attrs.iter().any(|mark| mark.path().is_ident("verbatim"));
        let members: Vec<_> = fields.members().zip(fields).filter(|(_, field)| !is_verbatim(field)).collect();
        let bindings: Vec<_> = (0..members.len()).map(|index| format_ident!("field{index}")).collect();
        let (variant, members) = (variant.iter(), members.iter().map(|(member, _)| member));
        quote!(Self #(::#variant)* { #(#members: #bindings,)* .. } => { #(#bindings.visit_text(visit);)* })
    });
    quote! {
        impl crate::VisitText for #name {
            fn visit_text(&mut self, visit: &dyn Fn(&mut String)) {
                match self { #(#arms)* }
            }
        }
    }
    .into()
}
